{# Who and what is behind a rule, from the baskets that hold all its items. #}

{% macro _rule_holdings(encoded, found, rules) %}
  {% set itemsets = '(select * from %s where id in (select id from %s))' % (found.itemsets, rules) %}
  {% do return(basket_sql._holdings(itemsets, encoded.baskets)) %}
{% endmacro %}


{# Add a step of the rules that reach min_customers. A basket without a customer counts for nobody. #}
{% macro _add_customers(plan, encoded, found, rules, settings) %}
  {% set select -%}
with holdings as ({{ basket_sql._rule_holdings(encoded, found, rules) }}),

visits as (
  select id, count(*) as visits
  from holdings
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
  {%- endset %}
  {% do return(basket_sql._step(plan, 'rules_with_customers', select)) %}
{% endmacro %}


{# Add a step of rules with the value of their items, and of their consequent's, in their baskets. #}
{% macro _add_values(plan, encoded, found, rules, settings) %}
  {% set select -%}
with holdings as ({{ basket_sql._rule_holdings(encoded, found, rules) }}),

members as (select id, {{ basket_sql._each('codes') }} as code from {{ found.itemsets }}),

item_values as (
  select id, code, sum(line_value) as item_value
  from holdings
  join members using (id)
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
  {%- endset %}
  {% do return(basket_sql._step(plan, 'rules_with_values', select)) %}
{% endmacro %}
