{#
  The rules table. Returns its SELECT, and the step that has a row for each of its rows. `by_id` is
  the same table with ids for sides, and a SELECT of those sides: far less to sort and to fetch.
#}
{% macro _rules_table(plan, encoded, settings) %}
  {% set found, rules = basket_sql._mine_rules(plan, encoded, settings) %}
  {% set sides = basket_sql._rule_sides(plan, encoded, found, rules) %}
  {% set shown = [plan, encoded, rules, basket_sql._shown_measures(encoded, settings), basket_sql._rule_order(settings)] %}
  {% do return({
    'select': basket_sql._shown_rules(*shown, sides=sides),
    'rows': rules,
    'by_id': {'rules': basket_sql._shown_rules(*shown), 'sides': 'select id, items from ' ~ sides},
  }) %}
{% endmacro %}


{# Returns what the search found, and the step of the rules that the settings ask for. #}
{% macro _mine_rules(plan, encoded, settings) %}
  {% if settings.max_len == 1 %}
    {% do exceptions.raise_compiler_error('max_len counts both sides of a rule, so it must be at least 2.') %}
  {% endif %}
  {% set found = basket_sql._focused_search(plan, encoded, settings) %}
  {% set rules = basket_sql._find_rules(plan, encoded, found, settings) %}
  {% do return([found, basket_sql._sift_rules(plan, encoded, found, rules, settings)]) %}
{% endmacro %}


{#
  Add a step whose rows are the rules that pass min_confidence and min_lift: the ids of the
  itemset and its two sides, the baskets that hold each, the group and its N.

  Consequents grow an item at a time. Moving an item to the right never raises confidence, so
  only rules that pass are grown.
#}
{% macro _find_rules(plan, encoded, found, settings) %}
  {% set largest = [[settings.max_consequent or found.longest, found.longest - 1] | min, 1] | max %}
  {% set room = namespace(rules=settings.max_rules if basket_sql._row_count(plan, found.itemsets) is not none else none) %}
  {% set sizes = [] %}
  {% do basket_sql._keep_row_order(plan, false) %}
  {% for size in range(1, largest + 1) %}
    {% set smaller = sizes[-1] if sizes else found.itemsets %}
    {% set may_explode = room.rules is not none and basket_sql._row_count(plan, smaller) * found.longest > room.rules %}
    {% set smaller = basket_sql._spread(plan, smaller, encoded.threads) %}
    {% set select = basket_sql._grow_consequents(plan, found, smaller, size, size == largest, settings) %}
    {% do sizes.append(basket_sql._step(plan, 'rules', select ~ '\n' ~ basket_sql._stop_after(room.rules if may_explode else none))) %}
    {% if room.rules is not none %}
      {% set room.rules = room.rules - basket_sql._row_count(plan, sizes[-1]) %}
      {% if room.rules < 0 %}
        {% do basket_sql._too_large(
          'The search passed {:,} rules at level {} (consequents of that many items). Raise min_confidence
          or min_support, or set max_len; or raise max_rules if you want them all.'.format(settings.max_rules, size)
        ) %}
      {% endif %}
    {% endif %}
  {% endfor %}
  {% do basket_sql._keep_row_order(plan, true) %}
  {% if largest == 1 %}
    {% do return(sizes[0]) %}
  {% endif %}

  {% set selects = [] %}
  {% for rules in sizes %}
    {% do selects.append(
      'select id, antecedent_id, consequent_id, baskets, antecedent_baskets, consequent_baskets, grp, total from %s where %s'
      % (rules, basket_sql._has_lift(settings))
    ) %}
  {% endfor %}
  {% set rules = basket_sql._step(plan, 'all_rules', selects | join('\nunion all\n')) %}
  {% do basket_sql._release(plan, sizes) %}
  {% do return(rules) %}
{% endmacro %}


{# A row is a rule with `size` items on the right, made from an itemset or a rule with one fewer. #}
{% macro _grow_consequents(plan, found, smaller, size, is_last, settings) -%}
{%- set itemsets = basket_sql._look_up_step(plan, found.itemsets, 'id, baskets') -%}
with members as (
  select *, {{ basket_sql._dialect('each', 'codes') }} as moved from {{ smaller }} as smaller
),

splits as (
  select
    members.id,
    {%- if size == 1 %}
    items.id as consequent_id,
    items.baskets as consequent_baskets,
    {%- else %}
    consequents.id as consequent_id,
    consequents.baskets as consequent_baskets,
    {%- endif %}
    members.baskets, members.codes, moved, items.grp, items.total
  from members
  join {{ found.frequent }} as items on items.code = moved
  {%- if size > 1 %}
  join {{ itemsets }} as consequents on consequents.id = {{ basket_sql._dialect('exclusive_or', 'consequent_id', 'items.id') }}
  where moved > last_moved
  {%- endif %}
),

rules as (
  select
    splits.id, antecedents.id as antecedent_id, consequent_id,
    splits.baskets, antecedents.baskets as antecedent_baskets, consequent_baskets, grp, total
    {%- if not is_last %}, splits.codes, moved as last_moved{% endif %}
  from splits
  join {{ itemsets }} as antecedents on antecedents.id = {{ basket_sql._dialect('exclusive_or', 'splits.id', 'consequent_id') }}
)

select * from rules
where {{ basket_sql._reaches(['baskets'], ['antecedent_baskets'], settings.min_confidence) }}
{%- if is_last %} and {{ basket_sql._has_lift(settings) }}{% endif %}
{%- endmacro %}


{% macro _has_lift(settings) -%}
  {{ basket_sql._reaches(['baskets', 'total'], ['antecedent_baskets', 'consequent_baskets'], settings.min_lift) }}
{%- endmacro %}


{% macro _named_rules(plan, encoded, found, rules, columns, order) %}
  {% set sides = basket_sql._rule_sides(plan, encoded, found, rules) %}
  {% do return(basket_sql._shown_rules(plan, encoded, rules, columns, order, sides)) %}
{% endmacro %}


{# Add a step whose rows are the sides of these rules. Item names are put back here, last. #}
{% macro _rule_sides(plan, encoded, found, rules) %}
  {# Not a union, whose size PostgreSQL would greatly overrate in a chain. #}
  {% set used -%}
(
  select id from (select antecedent_id as id from {{ rules }} union all select consequent_id from {{ rules }}) as sides
  group by id
) as used
  {%- endset %}
  {% set sides -%}
(
  select id, codes
  from {{ basket_sql._spread(plan, found.itemsets, encoded.threads) }} as itemsets
  join {{ basket_sql._dialect('look_up', used, 'id') }} as sides using (id)
)
  {%- endset %}
  {% do return(basket_sql._step(plan, 'sides', basket_sql._item_lists(sides, found.frequent))) %}
{% endmacro %}


{# A row is a rule as users see it. #}
{% macro _shown_rules(plan, encoded, rules, columns, order, sides=none) -%}
{%- set group = basket_sql._group_clauses(encoded) -%}
select
  {{ group.column }}{{ 'antecedents.items' if sides else 'antecedent_id' }} as antecedent,
  {{ 'consequents.items' if sides else 'consequent_id' }} as consequent,
  baskets
  {%- for name, formula in columns.items() %},
  {{ formula }} as {{ name }}
  {%- endfor %}
from {{ basket_sql._spread(plan, rules, encoded.threads) }} as rules
{%- if sides %}
join (select id, items from {{ sides }}) as antecedents on antecedents.id = antecedent_id
join (select id, items from {{ sides }}) as consequents on consequents.id = consequent_id
{%- endif %}{{ group.join }}
{{ 'order by ' ~ group.order ~ order if order }}
{%- endmacro %}
