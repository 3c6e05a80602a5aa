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
{% macro _anchored_lines(plan, search, batch, fewest_partners, among) -%}
{%- set wanted -%}
{%- if among -%}
join {{ basket_sql._dialect('look_up', among, 'anchor') }} as anchors using (anchor)
{% endif -%}
where {{ batch.anchors }}
{%- endset -%}
select anchor, {{ basket_sql._dialect('first_elements', 'codes', 'array_position(codes, anchor) - 1') }} as partners
from (
  select codes, {{ basket_sql._dialect('each', basket_sql._dialect('later_elements', 'codes', fewest_partners)) }} as anchor
  from {{ basket_sql._spread(plan, search.baskets, search.threads) }} as baskets
) as lines
{{ wanted }}
{%- if search.long_lines %}
union all
select anchor, partners from {{ search.long_lines }} as lines
{{ wanted }}
{%- endif %}
{%- endmacro %}


{% macro _frequent_anchors(search) -%}
(select code as anchor from {{ search.frequent }}) as items
{%- endmacro %}


{# A row is a pair in a basket. #}
{% macro _pairings(anchored_lines, batch, carried='') -%}
select first_pair + partner as pair{{ carried }}
from (
  select first_pair, {{ basket_sql._dialect('each', 'partners') }} as partner{{ carried }}
  from (select {{ basket_sql._first_pair('anchor', batch.type) }} as first_pair, * from ({{ anchored_lines }}) as lines) as lines
) as partners
{%- endmacro %}


{# Add a step whose rows are the frequent pairs of a batch of anchors. #}
{% macro _frequent_pairs(plan, search, batch) %}
  {% set among = basket_sql._frequent_anchors(search) if batch.has_gaps else none %}
  {% set pairings = basket_sql._pairings(basket_sql._anchored_lines(plan, search, batch, 1, among), batch) %}
  {% set counters = basket_sql._counters_for(batch) %}
  {% set spent = [] %}
  {% if search.only %}
    {% set counts = basket_sql._count_pairs(pairings, batch, search.only_pairs, 'pair') %}
  {% elif not counters %}
    {% set counts = basket_sql._dialect('count_in_parts', pairings, batch) %}
  {% elif counters == batch.pairs %}
    {% set counts = basket_sql._count_in_own_counters(plan, pairings, batch, spent) %}
  {% else %}
    {% set counts = basket_sql._count_through_sieve(plan, pairings, batch, counters, spent) %}
  {% endif %}
  {% set pairs = basket_sql._step(plan, 'pairs', basket_sql._pairs_as_itemsets(counts, search, batch)) %}
  {% do basket_sql._release(plan, spent) %}
  {% do return(pairs) %}
{% endmacro %}


{#
  A row is a pair that may be frequent, with its count.

  With `among`, only pairings whose `column` is in that relation are counted.
#}
{% macro _count_pairs(pairings, batch, among=none, column=none) -%}
select pair, count(*) as baskets
from ({{ pairings }}) as pairings
{%- if among %}
join {{ basket_sql._dialect('look_up', among, column) }} as wanted using ({{ column }})
{%- endif %}
group by pair
having count(*) >= {{ batch.min_count }}
{%- endmacro %}


{# A row is one of these itemsets that is a pair. #}
{% macro _pairs_among(itemsets) -%}
select {{ basket_sql._first_pair('max(code)') }} + min(code) as pair, max(code) as anchor, min(code) as partner
from (select id, {{ basket_sql._dialect('each', 'codes') }} as code from {{ itemsets }} where length = 2) as members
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
    {{ basket_sql._dialect('exclusive_or', 'anchors.id', 'partners.id') }} as id,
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
