{#
  Counting pairs in a plain array of counters, which is several times as fast as a hash table. Only
  DuckDB has such arrays. If there are too many pairs, several share a counter, which serves as a
  sieve: only the pairs whose counter reaches min_count are counted again, one by one.
#}

{# How many counters a batch gets: one for each pair, fewer for a sieve, or none for a hash table. #}
{% macro _counters_for(batch) %}
  {% set limits = basket_sql._dialect('counter_limits') %}
  {# Setting counters up costs more than hashing a few pairings. #}
  {% if not limits or (batch.pairings or 0) < 200000 %}
    {% do return(none) %}
  {% endif %}
  {% set most = [limits.most, batch.pairings // 2] | min %}
  {# A larger array misses the cache, and beats a sieve only if each counter gets several pairings. #}
  {% if batch.pairs <= most and batch.pairs <= [limits.quick, batch.pairings // 8] | max %}
    {% do return(batch.pairs) %}
  {% endif %}

  {# A sieve is best where the average counter ends two fifths full, and will do up to two thirds. #}
  {% set shared = [5 * batch.pairings // (2 * batch.min_count), 100000] | max %}
  {% if limits.quick < shared and shared < 1.6 * limits.quick %}
    {% set shared = limits.quick %}
  {% endif %}
  {% do return(shared if shared <= most else none) %}
{% endmacro %}


{# Returns a SELECT as `_count_pairs` does, and appends the steps that it reads to `spent`. #}
{% macro _count_in_counters(plan, pairings, batch, counters, spent) %}
  {% set is_sieve = counters != batch.pairs %}
  {% if is_sieve and 8 * batch.pairings <= basket_sql._batch_budget().bytes %}
    {% do spent.append(basket_sql._step(plan, 'pairings', pairings)) %}
    {% set pairings = 'select pair from ' ~ spent[-1] %}
  {% endif %}

  {# Unsigned, so that DuckDB's planner sees the counter's range. #}
  {% set with_counter -%}
    select pair, mod(cast(pair as u{{ batch.type }}), cast({{ counters }} as u{{ batch.type }})) as counter
    from (
      {{ pairings }}
    ) as pairings
  {%- endset %}
  {% set full_counters -%}
    -- One row per counter whose pairs, taken together, occur often enough.
    select counter, count(*) as baskets
    from (
      {{ with_counter }}
    ) as pairings
    group by counter
    having count(*) >= {{ batch.min_count }}
  {%- endset %}
  {# The setting tells DuckDB to keep the groups in an array. #}
  {% do basket_sql._fetch(plan, 'set session perfect_ht_threshold = 23') %}
  {% do spent.append(basket_sql._step(plan, 'full_counters', full_counters)) %}
  {% do basket_sql._fetch(plan, 'reset session perfect_ht_threshold') %}

  {% if is_sieve %}
    {% do return(basket_sql._count_pairs(with_counter, batch, spent[-1], 'counter')) %}
  {% endif %}
  {% set offset = counters - batch.first_pair % counters %}
  {% set pair = '%d + mod(counter + %d, %d)' % (batch.first_pair, offset, counters) %}
  {% do return('select %s as pair, baskets from %s' % (pair, spent[-1])) %}
{% endmacro %}
