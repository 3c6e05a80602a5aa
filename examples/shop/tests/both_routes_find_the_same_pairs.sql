select antecedent, consequent, baskets, lift from {{ ref('product_pairs') }} where confidence >= 0.25
except
select antecedent, consequent, baskets, lift from {{ ref('product_rules') }}
