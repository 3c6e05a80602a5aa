{#
  Itemsets with different anchors (rarest items) are independent of each other, so the search takes
  anchors in batches, which bounds its memory. A batch is a range of codes. Where the plan cannot look
  at the data, there is one batch.
#}

{# What a batch may hold: pairings counted in a hash table, and bytes of lists and bit sets. #}
{% macro _batch_budget() %}
  {% do return({'pairings': 3000000, 'bytes': 400000000}) %}
{% endmacro %}


{#
  Batches for counting pairs. Much of the work is among the commonest items, so where not every pair
  can have a counter, they make a dense batch in which each does.
#}
{% macro _pair_batches(plan, search) %}
  {% set limits = basket_sql._dialect('counter_limits') %}
  {% set room = basket_sql._dialect('pairings_in_batch', basket_sql._batch_budget().pairings, 'sum(baskets) over ()') %}
  {% set anchors -%}
    select code, baskets, pairings, min_count, 0 as frequent_pairs,
      {{ basket_sql._double('pairings') }} / ({{ room }}) as load,
      {% if limits -%}
      {{ basket_sql._first_pair('code') }} < {{ limits.quick // 2 }}
        and {{ basket_sql._first_pair('max(code) over ()') }} > {{ limits.quick }}
        and sum(pairings) over () > {{ 2 * limits.quick }}
      {%- else %}false{% endif %} as is_dense
    from {{ search.frequent }}
  {%- endset %}
  {% do return(basket_sql._batches(plan, search, anchors)) %}
{% endmacro %}


{# Batches for the deeper levels, with room for the bit sets to multiply. #}
{% macro _level_batches(plan, search, pairs, fewest_pairs=2) %}
  {% set anchors -%}
    select code, baskets, pairings, min_count, frequent_pairs, false as is_dense,
      {{ basket_sql._double('40 * baskets + 8 * pairings + 3 * frequent_pairs * baskets') }}
        / {{ basket_sql._batch_budget().bytes }} as load
    from {{ search.frequent }} as frequent
    join (
      select anchor as code, count(*) as frequent_pairs from {{ pairs }} group by anchor having count(*) >= {{ fewest_pairs }}
    ) as families using (code)
  {%- endset %}
  {% do return(basket_sql._batches(plan, search, anchors)) %}
{% endmacro %}


{# How many parts keep the level after one of `rows` itemsets within the budget. #}
{% macro _parts_of_level(rows, batch) %}
  {# A bit set takes one bit per basket, and a level may be four times the one before. #}
  {% set parts = rows * batch.typical // 2 // basket_sql._batch_budget().bytes + 1 %}
  {% do return([parts, rows] | min) %}
{% endmacro %}


{#
  Cut anchors into batches with a load of about 1 each. A batch has a condition on `anchors`, which
  may let in many infrequent ones (`has_gaps`); the `type` that holds its pair numbers; how many
  `pairs` it can have, from `first_pair`; and the baskets of its `largest` and `typical` anchor.
#}
{% macro _batches(plan, search, anchors) %}
  {% set extents -%}
    select min(code), max(code), count(*), cast(sum(pairings) as bigint), min(min_count), max(baskets),
      cast(avg(baskets) as bigint), cast(sum(frequent_pairs) as bigint)
    from (
      select *, case when is_dense then -1
        else floor(sum(load) over (partition by is_dense order by code) - load / 2) end as batch
      from ({{ anchors }}) as anchors
    ) as batched
    group by batch
    order by batch
  {%- endset %}
  {% set extents = basket_sql._fetch(plan, extents) %}
  {% if extents is none %}
    {% do return([{
      'anchors': 'anchor > 0', 'has_gaps': true, 'type': 'bigint',
      'min_count': '(select min(min_count) from %s)' % search.frequent,
      'first_pair': 0, 'pairs': none, 'frequent_pairs': none, 'pairings': none, 'largest': none, 'typical': none,
    }]) %}
  {% endif %}

  {% set batches = [] %}
  {% for first, last, anchors, pairings, min_count, largest, typical, frequent_pairs in extents %}
    {% set first_pair = first * (first - 1) // 2 %}
    {% do batches.append({
      'anchors': 'anchor between %d and %d' % (first, last),
      'has_gaps': 2 * anchors < last - first,
      'type': 'integer' if last * last < 2 ** 31 else 'bigint',
      'min_count': min_count,
      'first_pair': first_pair,
      'pairs': last * (last + 1) // 2 - first_pair,
      'frequent_pairs': frequent_pairs,
      'pairings': pairings,
      'largest': largest,
      'typical': typical,
    }) %}
  {% endfor %}
  {% do return(batches) %}
{% endmacro %}
