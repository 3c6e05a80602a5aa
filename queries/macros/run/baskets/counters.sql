{#
  Counting pairs in a plain array of counters, which is several times as fast as a hash table. Only
  DuckDB has such arrays. The macros that count return a SELECT as `_count_pairs` does, and append
  the steps that it reads to `spent`.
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
  {% if limits.quick < shared < 1.6 * limits.quick %}
    {% set shared = limits.quick %}
  {% endif %}
  {% do return(shared if shared <= most else none) %}
{% endmacro %}


{% macro _count_in_own_counters(plan, pairings, batch, spent) %}
  {% do spent.append(basket_sql._counting_step(plan, 'full_counters', basket_sql._full_counters(pairings, batch, batch.pairs))) %}
  {% set pair = '%d + (counter + %d) %% %d' % (batch.first_pair, (0 - batch.first_pair) % batch.pairs, batch.pairs) %}
  {% do return('select %s as pair, baskets from %s' % (pair, spent[-1])) %}
{% endmacro %}


{# Pairs share counters, and only those in a full counter are counted again, one by one. #}
{% macro _count_through_sieve(plan, pairings, batch, counters, spent) %}
  {% if 8 * batch.pairings <= basket_sql._batch_budget().bytes %}
    {% do spent.append(basket_sql._step(plan, 'pairings', pairings)) %}
    {% set pairings = 'select pair from ' ~ spent[-1] %}
  {% endif %}
  {% do spent.append(basket_sql._counting_step(plan, 'full_counters', basket_sql._full_counters(pairings, batch, counters))) %}
  {% do return(basket_sql._count_pairs(basket_sql._with_counter(pairings, batch, counters), batch, spent[-1], 'counter')) %}
{% endmacro %}


{# A row is a counter whose pairs, taken together, occur often enough. #}
{% macro _full_counters(pairings, batch, counters) -%}
select counter, count(*) as baskets
from ({{ basket_sql._with_counter(pairings, batch, counters) }}) as pairings
group by counter
having count(*) >= {{ batch.min_count }}
{%- endmacro %}


{# Unsigned, so that DuckDB's planner sees the counter's range. #}
{% macro _with_counter(pairings, batch, counters) -%}
select pair, cast(pair as u{{ batch.type }}) % cast({{ counters }} as u{{ batch.type }}) as counter
from ({{ pairings }}) as pairings
{%- endmacro %}


{# A step that groups by counter, with DuckDB told to keep the groups in an array. #}
{% macro _counting_step(plan, name, sql) %}
  {% do basket_sql._fetch(plan, 'set session perfect_ht_threshold = 23') %}
  {% set relation = basket_sql._step(plan, name, sql) %}
  {% do basket_sql._fetch(plan, 'reset session perfect_ht_threshold') %}
  {% do return(relation) %}
{% endmacro %}
