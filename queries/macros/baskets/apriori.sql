{#
  Apriori (Agrawal and Srikant, 1994) finds the frequent itemsets: the sets of items that at least
  min_count baskets hold. It rests on one fact: every subset of a frequent itemset is frequent too. So
  it works level by level, and builds the sets of k + 1 items only from the frequent sets of k items.

    Level 1   Count each item, and keep the frequent ones: _frequent_items, below.
    Level 2   Count the pairs in each basket, and keep the frequent ones: pairs.sql.
    Level 3+  Join the level to itself, count, and keep the frequent sets: _next_level, below.
              run/baskets/search.sql repeats this until no longer set can be frequent.

  The join. List each set's items from the rarest to the commonest, and call all but the last its
  prefix. Two sets with the same prefix are siblings, and each two siblings make one candidate:

    left_set    {jam, butter}           prefix {jam}
    right_set   {jam, bread}            prefix {jam}
    candidate   {jam, butter, bread}    prefix {jam, butter}

  The prune. The textbook now drops each candidate that has an infrequent subset, here {butter, bread},
  because counting would take another pass over the baskets. This query has no such step, and counts
  every candidate instead. Each set carries `bits`, with a 1 for each basket that holds it (see
  bit_sets.sql), so a count costs less than looking the subsets up (the method of Zaki's Eclat):

    left_set.bits    1 1 0 1 1
    right_set.bits   1 0 1 1 1
    in both          1 0 0 1 1          3 baskets

  A candidate cannot be in more baskets than any subset of it, so `where baskets >= min_count` drops
  all that the prune would have dropped.

  Codes and ids. An item's `code` is its rank, from 0 for the commonest (see encode.sql). Its `id` is a
  hash of its name, and an itemset's id is the exclusive or of its items' ids. So one operation adds an
  item to a set or takes it out, and finding a set is a join on one number.
#}

{# One row per frequent item. #}
{% macro _frequent_items(item_counts, min_count) -%}
select
  {{ basket_sql._item_id('grp', 'item') }} as id,
  code, item, grp, baskets, pairings, total, min_count
from (select *, {{ min_count }} as min_count from {{ item_counts }}) as items
where baskets >= min_count
{%- endmacro %}


{#
  One row per frequent itemset that is one item longer: two siblings joined, and counted by their bits.

  In `level`, last_id and last_code are a set's last item, and prefix_id is the id of the rest.
  `restrictions` are further conditions on a candidate, usually none. The last level needs no bits.
#}
{% macro _next_level(level, restrictions, keep_bits) -%}
with candidates as (
  select
    {{ basket_sql._dialect('exclusive_or', 'left_set.id', 'right_set.last_id') }} as id,
    left_set.id as prefix_id, left_set.codes as prefix_codes, left_set.min_count,
    right_set.last_id, right_set.last_code,
    {{ basket_sql._dialect('common_bits', 'left_set.bits', 'right_set.bits') }} as bits
  from {{ level }} as left_set
  join {{ level }} as right_set on right_set.prefix_id = left_set.prefix_id
  -- The right set's last item is the commoner one, so each candidate is made once.
  where right_set.last_code < left_set.last_code{{ restrictions }}
),

-- baskets is the number of 1s in bits.
counted as ({{ basket_sql._dialect('computed_once', 'candidates', basket_sql._dialect('count_bits', 'bits'), 'baskets') }})

select
  id, prefix_id, last_id, last_code, min_count, baskets{{ ', bits' if keep_bits }},
  {{ basket_sql._dialect('append', 'prefix_codes', 'last_code') }} as codes
from counted
where baskets >= min_count
{%- endmacro %}


{% macro _item_id(grp, item) -%}
  {{ basket_sql._hash(basket_sql._text(grp) ~ " || ' ' || " ~ basket_sql._text(item)) }}
{%- endmacro %}
