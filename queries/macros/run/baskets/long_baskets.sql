{#
  A basket of n items has n * (n - 1) / 2 pairs, so a few very long ones can outweigh all others.
  If they are fewer than min_count, no pair is frequent through them alone. The other baskets then
  name the candidates, and only those are looked for in the long ones.
#}

{# The `size` above which a basket may be set apart, and the `pairings` that make it worth a look. #}
{% macro _long_basket_limits() %}
  {% do return({'size': 1000, 'pairings': 5000000}) %}
{% endmacro %}


{#
  Where it saves most of the work, take the long baskets out of the search's `baskets`, and give it
  their `long_lines` instead. Returns the steps that this adds.
#}
{% macro _set_long_baskets_apart(plan, search, batches) %}
  {% set pairings = batches | map(attribute='pairings') | select | sum %}
  {% if pairings < basket_sql._long_basket_limits().pairings %}
    {% do return([]) %}
  {% endif %}
  {% set min_count = batches | map(attribute='min_count') | min %}
  {% set shortest, long_baskets, other_pairings = basket_sql._fetch(plan, basket_sql._long_basket_census(search, min_count))[0] %}
  {% if not long_baskets or pairings < 4 * other_pairings %}
    {% do return([]) %}
  {% endif %}

  {% set by_size = 'select * from %s where %s' % (search.baskets, basket_sql._dialect('list_size', 'codes')) %}
  {% do search.update(baskets=basket_sql._step(plan, 'short_baskets', '%s < %d' % (by_size, shortest))) %}
  {% set short_lines = basket_sql._anchored_lines(plan, search, {'anchors': 'true'}, 1, basket_sql._frequent_anchors(search)) %}
  {% set candidates = search.only_pairs if search.only else '(%s)' % basket_sql._candidate_pairs(short_lines, min_count - long_baskets) %}
  {% set long_lines = basket_sql._long_lines(candidates, '(%s >= %d)' % (by_size, shortest)) %}
  {% do search.update(long_lines=basket_sql._step(plan, 'long_lines', long_lines)) %}
  {% do search.update(frequent=basket_sql._step(plan, 'frequent_items', basket_sql._with_pairings_left(search, short_lines))) %}
  {% do return([search.baskets, search.long_lines, search.frequent]) %}
{% endmacro %}


{# One row: the size of the shortest long basket, how many there are, and the pairs in all others. #}
{% macro _long_basket_census(search, min_count) -%}
select
  min(size) filter (where is_long),
  cast(sum(baskets) filter (where is_long) as bigint),
  cast(sum(case when is_long then 0 else baskets * size * size / 2 end) as bigint)
from (
  select *, size > {{ basket_sql._long_basket_limits().size }}
    {%- if not search.only %} and sum(baskets) over (order by size desc) < {{ min_count }}{% endif %} as is_long
  from (select {{ basket_sql._dialect('list_size', 'codes') }} as size, count(*) as baskets from {{ search.baskets }} group by 1) as sizes
) as marked
{%- endmacro %}


{# A row is a pair that at least `fewest` of the short baskets hold. #}
{% macro _candidate_pairs(short_lines, fewest) -%}
select anchor, partner
from (select anchor, {{ basket_sql._dialect('each', 'partners') }} as partner from ({{ short_lines }}) as lines) as pairings
group by anchor, partner
having count(*) >= {{ fewest }}
{%- endmacro %}


{# A row is an anchor in a long basket, with those of its candidate partners that the basket holds. #}
{% macro _long_lines(candidates, long_baskets) -%}
with members as (
  select anchor, partner, {{ basket_sql._dialect('each', basket_sql._list(['anchor', 'partner'])) }} as code
  from {{ candidates }} as candidates
),

held as (
  select basket, anchor, partner
  from members
  join (select basket, {{ basket_sql._dialect('each', 'codes') }} as code from {{ long_baskets }} as baskets) as lines using (code)
  group by basket, anchor, partner
  having count(*) = 2
)

select anchor, {{ basket_sql._dialect('collect_codes', 'partner') }} as partners from held group by basket, anchor
{%- endmacro %}


{# A row is a frequent item, with the pairings that are left to count. Batches are cut by those. #}
{% macro _with_pairings_left(search, short_lines) -%}
select id, code, item, grp, baskets, coalesce(remaining.pairings, 0) as pairings, total, min_count
from {{ search.frequent }} as frequent
left join (
  select anchor, cast(sum({{ basket_sql._dialect('list_size', 'partners') }}) as bigint) as pairings
  from ({{ short_lines }} union all select anchor, partners from {{ search.long_lines }}) as lines
  group by anchor
) as remaining on anchor = code
{%- endmacro %}
