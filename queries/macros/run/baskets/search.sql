{#
  Find the frequent itemsets. Returns the names of two steps, `frequent` (items) and `itemsets`
  (id, length, codes, baskets), and the `longest` length that an itemset may have.

  An itemset's id is the exclusive or of its items' ids, so adding or removing an item is one
  operation, and every look-up is a join on one number.

  encoded   what `_encode_baskets` returns
  settings  min_support or min_count, max_len and max_itemsets
  only      a step of itemsets, with all their subsets: count these and no others
  apart     a step with the ids of pairs that no itemset may hold
#}
{% macro _search_itemsets(plan, encoded, settings, only=none, apart=none) %}
  {% set frequent = basket_sql._step(plan, 'frequent_items', basket_sql._frequent_items(encoded, settings, only)) %}
  {% set search = dict(encoded, frequent=frequent, settings=settings, only=only, apart=apart, long_lines=none, longest=1) %}
  {% set can_look = basket_sql._row_count(plan, frequent) is not none %}
  {% if not can_look and not settings.max_len %}
    {% do exceptions.raise_compiler_error(
      'SQL that is written in advance cannot go on until a level is empty. Give a limit, as in max_len=3'
      ~ ('.' if execute is not defined
        else '. A unit test is such SQL, even for a staged model.' if model.resource_type == 'unit_test'
        else ", or set materialized='staged'.")
    ) %}
  {% endif %}
  {% do search.update(room=settings.max_itemsets if can_look else none) %}
  {% do basket_sql._count_found(plan, search, frequent, 1) %}

  {% set found = ['select id, 1 as length, %s as codes, baskets from %s' % (basket_sql._list(['code']), frequent)] %}
  {% set spent = [] %}
  {% if only %}
    {% do search.update(only_pairs=basket_sql._step(plan, 'wanted_pairs', basket_sql._pairs_among(only))) %}
  {% endif %}
  {% do basket_sql._keep_row_order(plan, false) %}
  {% set batches = [] if settings.max_len == 1 else basket_sql._pair_batches(plan, search) %}
  {% set set_apart = basket_sql._set_long_baskets_apart(plan, search, batches) %}
  {% for batch in (basket_sql._pair_batches(plan, search) if set_apart else batches) %}
    {% set pairs = basket_sql._frequent_pairs(plan, search, batch) %}
    {% do basket_sql._count_found(plan, search, pairs, 2) %}
    {% do found.append('select id, 2 as length, %s as codes, baskets from %s' % (basket_sql._list(['anchor', 'code']), pairs)) %}
    {% do spent.append(pairs) %}
  {% endfor %}

  {% for pairs in spent[:] if settings.max_len != 2 %}
    {% for batch in basket_sql._level_batches(plan, search, pairs) %}
      {% set bits = basket_sql._step(plan, 'pair_bits', basket_sql._pair_bits(plan, search, pairs, batch)) %}
      {% do spent.append(basket_sql._search_levels(plan, search, batch, bits, 2)) %}
      {% do found.append('select * from ' ~ spent[-1]) %}
    {% endfor %}
  {% endfor %}

  {% set itemsets = basket_sql._step(plan, 'itemsets', basket_sql._with_distinct_ids(found)) %}
  {% do basket_sql._release(plan, spent + set_apart) %}
  {% do basket_sql._keep_row_order(plan, true) %}
  {% do return({'frequent': frequent, 'itemsets': itemsets, 'longest': search.longest}) %}
{% endmacro %}


{# Search on from a level of bit sets until one is empty. Returns a step of the itemsets found. #}
{% macro _search_levels(plan, search, batch, start, start_length) %}
  {% set max_len = search.settings.max_len %}
  {% set spent = [start] %}
  {% set found = [] %}
  {% for length in range(start_length + 1, (max_len or 99) + 1) %}
    {% set next_level = basket_sql._next_level(plan, search, spent[-1], keep_bits=length != max_len) %}
    {% set level = basket_sql._step(plan, 'level_%d' % length, next_level) %}
    {% set rows = basket_sql._row_count(plan, level) %}
    {% do basket_sql._count_found(plan, search, level, length) %}
    {% do spent.append(level) %}
    {% do found.append('select id, %d as length, codes, baskets from %s' % (length, level)) %}
    {% if rows in (0, 1) or length == max_len %}{% break %}{% endif %}

    {# Siblings need only each other, so a level that is too large goes on a part at a time. #}
    {% set parts = basket_sql._parts_of_level(rows, batch) %}
    {% if parts > 1 %}
      {% for number in range(parts) %}
        {% set part = 'select * from %s where parent %% %d = %d' % (level, parts, number) %}
        {% set part = basket_sql._step(plan, 'part_of_level', part) %}
        {% do spent.append(basket_sql._search_levels(plan, search, batch, part, length)) %}
        {% do found.append('select * from ' ~ spent[-1]) %}
      {% endfor %}
      {% break %}
    {% endif %}
  {% endfor %}
  {% set itemsets = basket_sql._step(plan, 'longer_itemsets', found | join('\nunion all\n')) %}
  {% do basket_sql._release(plan, spent) %}
  {% do return(itemsets) %}
{% endmacro %}


{# Take a step's itemsets off the room that is left, and refuse a search that explodes. #}
{% macro _count_found(plan, search, relation, length) %}
  {% set rows = basket_sql._row_count(plan, relation) %}
  {% if rows != 0 %}
    {% do search.update(longest=[search.longest, length] | max) %}
  {% endif %}
  {% if rows %}
    {% do search.update(room=search.room - rows) %}
    {% if search.room < 0 %}
      {% do basket_sql._too_large(
        'The search passed {:,} itemsets at level {} (sets of that many items). Raise min_support or
        min_count{}; or raise max_itemsets if you want them all.'.format(
          search.settings.max_itemsets, length, ', or set a max_len below %d' % length if length > 2 else ''
        )
      ) %}
    {% endif %}
  {% endif %}
{% endmacro %}


{# A row is a frequent item. #}
{% macro _frequent_items(encoded, settings, only) -%}
with items as (
  select *, {{ basket_sql._min_count(settings) }} as min_count from {{ encoded.item_counts }}
)

select {{ basket_sql._item_id('grp', 'item') }} as id, code, item, grp, baskets, pairings, total, min_count
from items
where baskets >= min_count
{%- if only %}
  and code in (select {{ basket_sql._dialect('each', 'codes') }} from {{ only }} where length = 1)
{%- endif %}
{%- endmacro %}


{% macro _item_id(grp, item) -%}
  {{ basket_sql._hash(basket_sql._text(grp) ~ " || ' ' || " ~ basket_sql._text(item)) }}
{%- endmacro %}


{# More conditions on a candidate. `new_pair` is the id of the pair that neither sibling holds. #}
{% macro _is_wanted(search, new_pair) -%}
  {%- if search.only %} and id in (select id from {{ search.only }}){% endif %}
  {%- if search.apart %} and {{ new_pair }} not in (select id from {{ search.apart }}){% endif %}
{%- endmacro %}


{# All itemsets, once it is sure that no two share an id. For a million, the odds are 1 in 10^7. #}
{% macro _with_distinct_ids(selects) -%}
with found as (
  {{ selects | join('\n  union all\n  ') }}
)

select * from found
where (
  select case when count(distinct id) = count(*) then true
    else {{ basket_sql._dialect('fail', "'Two of ' || count(*) || ' itemsets share an id. Raise the threshold or rename an item.'") }} end
  from found
)
{%- endmacro %}
