{#
  Frequent pairs. A pair's anchor is its rarer item, and its partner the commoner one. Pairs are
  numbered in a triangle: anchor 1 has pair 0, anchor 2 has pairs 1 and 2, and so on.
#}

{% macro _first_pair(anchor) %}
  {% do return(basket_sql._divide('cast(' ~ anchor ~ ' as bigint) * (' ~ anchor ~ ' - 1)', 2)) %}
{% endmacro %}


{# A row is an item in a basket, as an anchor, with the basket's commoner items. #}
{% macro _anchored_lines(baskets, anchors) -%}
select anchor, {{ basket_sql._first_elements('codes', 'array_position(codes, anchor) - 1') }} as partners
from (select codes, {{ basket_sql._each('codes') }} as anchor from {{ baskets }} as baskets) as lines
where {{ anchors }}
{%- endmacro %}


{# A row is a pair in a basket. #}
{% macro _pairings(baskets, anchors) -%}
select {{ basket_sql._each_plus('partners', 'first_pair') }} as pair
from (
  select {{ basket_sql._first_pair('anchor') }} as first_pair, partners
  from ({{ basket_sql._anchored_lines(baskets, anchors) }}) as anchored_lines
) as lines
{%- endmacro %}


{# Add a step whose rows are the frequent pairs of a batch of anchors. #}
{% macro _frequent_pairs(plan, search, batch) %}
  {% set baskets = basket_sql._spread(plan, search.baskets, search.threads) %}
  {% set pairings = basket_sql._pairings(baskets, batch.anchors) %}
  {% set counters = none if search.only else basket_sql._counters_for(batch) %}
  {% set sieve = [] %}

  {% if search.only %}
    {% set wanted = basket_sql._wanted_pairs(search.only) %}
    {% set counts = basket_sql._count_pairs(pairings, batch, basket_sql._look_up(wanted, 'pair') ~ ' as wanted using (pair)') %}
  {% elif not counters %}
    {% set counts = basket_sql._count_in_parts(pairings, batch) %}
  {% else %}
    {% set full = basket_sql._counting_step(plan, 'full_counters', basket_sql._full_counters(pairings, batch, counters)) %}
    {% do sieve.append(full) %}
    {% if counters == batch.pairs %}
      {% set counts = 'select %d + (counter + %d) %% %d as pair, baskets from %s' % (batch.first_pair, (0 - batch.first_pair) % counters, counters, full) %}
    {% else %}
      {% set is_full = '%s as sieve on counter = pair %% %d' % (basket_sql._look_up(full, 'counter'), counters) %}
      {% set counts = basket_sql._count_pairs(pairings, batch, is_full) %}
    {% endif %}
  {% endif %}

  {% set pairs = basket_sql._step(plan, 'pairs', basket_sql._pairs_as_itemsets(counts, search)) %}
  {% do basket_sql._release(plan, sieve) %}
  {% do return(pairs) %}
{% endmacro %}


{#
  How many counters to count a batch in, or none to use a hash table, which is several times
  slower. Where there are too many pairs for a counter each, pairs share counters, and only those
  in a full counter are counted again, one by one.
#}
{% macro _counters_for(batch) %}
  {% if not basket_sql._most_counters() or (batch.pairings or 0) < 200000 %}
    {% do return(none) %}
  {% endif %}
  {% set most = [basket_sql._most_counters(), batch.pairings // 2] | min %}
  {# Shared counters sift well only while the average one stays under half full. #}
  {% set shared = [5 * batch.pairings // (2 * batch.min_count), 100000] | max %}
  {% do return(batch.pairs if batch.pairs <= most else shared if shared <= most else none) %}
{% endmacro %}


{% macro _full_counters(pairings, batch, counters) -%}
{%- set counter = basket_sql._counter('pair', counters) -%}
with pairings as ({{ pairings }})

select cast({{ counter }} as bigint) as counter, count(*) as baskets
from pairings
group by {{ counter }}
having count(*) >= {{ batch.min_count }}
{%- endmacro %}


{% macro _count_pairs(pairings, batch, join=none) -%}
select pair, count(*) as baskets
from ({{ pairings }}) as pairings
{%- if join %}
join {{ join }}
{%- endif %}
group by pair
having count(*) >= {{ batch.min_count }}
{%- endmacro %}


{% macro _wanted_pairs(itemsets) -%}
(
  select {{ basket_sql._first_pair('max(code)') }} + min(code) as pair
  from (select id, {{ basket_sql._each('codes') }} as code from {{ itemsets }} where length = 2) as members
  group by id
) as wanted
{%- endmacro %}


{# A row is a frequent pair, in the form that the level-wise search goes on from. #}
{% macro _pairs_as_itemsets(counts, search) -%}
with counts as ({{ counts }}),

anchored as (
  select pair, baskets, cast(floor((1 + sqrt({{ basket_sql._double('1 + 8 * pair') }})) / 2) as integer) as anchor
  from counts
),

pairs as (
  select
    {{ basket_sql._xor('anchors.id', 'partners.id') }} as id,
    anchors.id as parent,
    pair,
    anchor,
    partners.code,
    partners.id as item_id,
    anchors.min_count,
    anchored.baskets
  from anchored
  join {{ search.frequent }} as anchors on anchors.code = anchor
  join {{ search.frequent }} as partners on partners.code = pair - {{ basket_sql._first_pair('anchor') }}
)

select * from pairs
where baskets >= min_count {{ basket_sql._is_wanted(search, 'id') }}
{{ basket_sql._stop_after(search.room) }}
{%- endmacro %}
