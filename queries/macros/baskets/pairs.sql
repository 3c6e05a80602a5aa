{#
  Frequent pairs. A pair's anchor is its rarer item, and its partner the commoner one. Pairs are
  numbered in a triangle: anchor 1 has pair 0, anchor 2 has pairs 1 and 2, and so on.
#}

{% macro _first_pair(anchor, type='bigint') %}
  {% do return(basket_sql._divide('cast(%s as %s) * (%s - 1)' % (anchor, type, anchor), 2)) %}
{% endmacro %}


{#
  A row is an item in a basket, as an anchor, with the basket's commoner items.

  Anchors are those of a batch, and of the relation `among` if one is given.
#}
{% macro _anchored_lines(plan, search, batch, among, fewest_partners) -%}
select anchor, {{ basket_sql._first_elements('codes', 'array_position(codes, anchor) - 1') }} as partners
from (
  select codes, {{ basket_sql._each(basket_sql._later_elements('codes', fewest_partners)) }} as anchor
  from {{ basket_sql._spread(plan, search.baskets, search.threads) }} as baskets
) as lines
{%- if among %}
join {{ basket_sql._look_up(among, 'anchor') }} as anchors using (anchor)
{%- endif %}
where {{ batch.anchors }}
{%- endmacro %}


{# A row is a pair in a basket. #}
{% macro _pairings(anchored_lines, batch, carried='') -%}
select first_pair + partner as pair{{ carried }}
from (
  select first_pair, {{ basket_sql._each('partners') }} as partner{{ carried }}
  from (select {{ basket_sql._first_pair('anchor', batch.type) }} as first_pair, * from ({{ anchored_lines }}) as lines) as lines
) as partners
{%- endmacro %}


{# Add a step whose rows are the frequent pairs of a batch of anchors. #}
{% macro _frequent_pairs(plan, search, batch) %}
  {% set among = '(select code as anchor from %s) as items' % search.frequent if batch.has_gaps else none %}
  {% set pairings = basket_sql._pairings(basket_sql._anchored_lines(plan, search, batch, among, 1), batch) %}
  {% set counters = none if search.only else basket_sql._counters_for(batch) %}
  {% set spent = [] %}

  {% if search.only %}
    {% set counts = basket_sql._count_pairs(pairings, batch, basket_sql._look_up(search.only_pairs, 'pair') ~ ' as wanted using (pair)') %}
  {% elif not counters %}
    {% set counts = basket_sql._count_in_parts(pairings, batch) %}
  {% elif counters == batch.pairs %}
    {% do spent.append(basket_sql._counting_step(plan, 'full_counters', basket_sql._full_counters(pairings, batch, counters))) %}
    {% set counts = 'select %d + (counter + %d) %% %d as pair, baskets from %s' % (batch.first_pair, (0 - batch.first_pair) % counters, counters, spent[-1]) %}
  {% else %}
    {% if 8 * batch.pairings <= basket_sql._batch_budget().bytes %}
      {% do spent.append(basket_sql._step(plan, 'pairings', pairings)) %}
      {% set pairings = 'select pair from ' ~ spent[-1] %}
    {% endif %}
    {% do spent.append(basket_sql._counting_step(plan, 'full_counters', basket_sql._full_counters(pairings, batch, counters))) %}
    {% set pairings = 'select pair, %s as counter from (%s) as pairings' % (basket_sql._counter('pair', batch.type, counters), pairings) %}
    {% set counts = basket_sql._count_pairs(pairings, batch, basket_sql._look_up(spent[-1], 'counter') ~ ' as sieve using (counter)') %}
  {% endif %}

  {% set pairs = basket_sql._step(plan, 'pairs', basket_sql._pairs_as_itemsets(counts, search, batch)) %}
  {% do basket_sql._release(plan, spent) %}
  {% do return(pairs) %}
{% endmacro %}


{#
  How many counters to count a batch in, or none to use a hash table, which is several times
  slower. Where there are too many pairs for a counter each, pairs share counters, and only those
  in a full counter are counted again, one by one.
#}
{% macro _counters_for(batch) %}
  {% set limits = basket_sql._counter_limits() %}
  {% if not limits or (batch.pairings or 0) < 200000 %}
    {% do return(none) %}
  {% endif %}
  {% set most = [limits.most, batch.pairings // 2] | min %}
  {% if batch.pairs <= most and (batch.pairs <= limits.quick or 8 * batch.pairs <= batch.pairings) %}
    {% do return(batch.pairs) %}
  {% endif %}
  {# Shared counters sift well only while the average one stays under half full. #}
  {% set shared = [5 * batch.pairings // (2 * batch.min_count), 100000] | max %}
  {% do return(none if shared > most else [shared, limits.quick] | min if 2 * shared < 3 * limits.quick else shared) %}
{% endmacro %}


{# A row is a counter whose pairs occur often enough, taken together. #}
{% macro _full_counters(pairings, batch, counters) -%}
select counter, count(*) as baskets
from (select {{ basket_sql._counter('pair', batch.type, counters) }} as counter from ({{ pairings }}) as pairings) as counted
group by counter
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


{# A row is one of these itemsets that is a pair. #}
{% macro _pairs_among(itemsets) -%}
select {{ basket_sql._first_pair('max(code)') }} + min(code) as pair
from (select id, {{ basket_sql._each('codes') }} as code from {{ itemsets }} where length = 2) as members
group by id
{%- endmacro %}


{# A row is a frequent pair, in the form that the level-wise search goes on from. #}
{% macro _pairs_as_itemsets(counts, search, batch) -%}
with counts as ({{ counts }}),

anchored as (
  select pair, baskets, cast(floor((1 + sqrt({{ basket_sql._double('pair') }} * 8 + 1)) / 2) as integer) as anchor
  from counts
),

pairs as (
  select
    {{ basket_sql._xor('anchors.id', 'partners.id') }} as id,
    anchors.id as parent,
    cast(pair as {{ batch.type }}) as pair,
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
