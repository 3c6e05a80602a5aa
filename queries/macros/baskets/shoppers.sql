{# Add a step of rules with their customers, their value or both: whichever the baskets have. #}
{% macro _add_shoppers(plan, encoded, found, rules, settings) %}
  {% set holdings = basket_sql._rule_holdings(plan, encoded, found, rules) %}
  {% if encoded.customers %}
    {% set rules = basket_sql._step(plan, 'rules_with_customers', basket_sql._with_customers(encoded, rules, holdings, settings)) %}
  {% endif %}
  {% if encoded.line_values %}
    {% set rules = basket_sql._step(plan, 'rules_with_values', basket_sql._with_values(encoded, found, rules, holdings)) %}
  {% endif %}
  {% do basket_sql._release(plan, [holdings]) %}
  {% do return(rules) %}
{% endmacro %}


{# Add a step of the rules' itemsets, each with every basket that holds it. #}
{% macro _rule_holdings(plan, encoded, found, rules) %}
  {% set most = 200000000 %}
  {% set itemsets = '(select * from %s where id in (select id from %s))' % (found.itemsets, rules) %}
  {% set size = basket_sql._fetch(plan, 'select coalesce(sum(baskets), 0) from %s as itemsets' % itemsets) %}
  {% if size and size[0][0] > most %}
    {% do basket_sql._too_large(
      'customer= and value= look at each basket of each rule, and these rules have more than {:,} in all.
      Keep fewer rules with min_confidence, significance= or redundant=False, or set top_k with a rank_by
      that needs neither.'.format(most)
    ) %}
  {% endif %}
  {% set baskets = basket_sql._spread(plan, encoded.baskets, encoded.threads) %}
  {% do return(basket_sql._step(plan, 'holdings', basket_sql._holdings(itemsets, baskets))) %}
{% endmacro %}


{# A row is a rule that reaches min_customers. A basket without a customer counts for nobody. #}
{% macro _with_customers(encoded, rules, holdings, settings) -%}
with visits as (
  select id, count(*) as visits
  from {{ holdings }} as holdings
  join {{ encoded.customers }} as customers using (basket, grp)
  group by id, customer
),

reach as (select id, count(*) as customers, max(visits) as most_visits from visits group by id)

select
  rules.*,
  coalesce(customers, 0) as customers,
  {{ basket_sql._double('most_visits') }} / baskets as top_customer_share
from {{ rules }} as rules
left join reach using (id)
{%- if settings.min_customers %}
where customers >= {{ settings.min_customers }}
{%- endif %}
{%- endmacro %}


{# A row is a rule, with the value of its items, and of its consequent's, in its baskets. #}
{% macro _with_values(encoded, found, rules, holdings) -%}
with members as (select id, {{ basket_sql._dialect('each', 'codes') }} as code from {{ found.itemsets }}),

item_values as (
  select id, code, sum(line_value) as item_value
  from (
    select id, basket, {{ basket_sql._dialect('each', 'codes') }} as code
    from {{ holdings }} as holdings
    join {{ found.itemsets }} as itemsets using (id)
  ) as lines
  join {{ encoded.line_values }} as line_values using (basket, code)
  group by id, code
),

whole as (select id, sum(item_value) as whole_value from item_values group by id),

right_side as (
  select rules.id, consequent_id, sum(item_value) as right_value
  from {{ rules }} as rules
  join members on members.id = consequent_id
  join item_values on item_values.id = rules.id and item_values.code = members.code
  group by rules.id, consequent_id
)

select
  rules.*,
  {{ basket_sql._double('whole_value') }} as value,
  {{ basket_sql._double('right_value') }} as consequent_value
from {{ rules }} as rules
left join whole using (id)
left join right_side using (id, consequent_id)
{%- endmacro %}
