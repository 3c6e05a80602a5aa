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
  their `long_lines` instead, with any `carried` columns. Returns the steps that this adds.
#}
{% macro _set_long_baskets_apart(plan, search, batches, carried='') %}
  {% set pairings = batches | map(attribute='pairings') | select | sum %}
  {% if pairings < basket_sql._long_basket_limits().pairings %}
    {% do return([]) %}
  {% endif %}
  {% set min_count = batches | map(attribute='min_count') | min %}
  {% set size = basket_sql._dialect('list_size', 'codes') %}
  {% set census -%}
    select
      min(case when is_long then size end),
      cast(sum(case when is_long then baskets end) as bigint),
      cast(sum(case when is_long then 0 else baskets * size * size / 2 end) as bigint)
    from (
      select *, size > {{ basket_sql._long_basket_limits().size }}
        {% if not search.only %}and sum(baskets) over (order by size desc) < {{ min_count }}{% endif %} as is_long
      from (select {{ size }} as size, count(*) as baskets from {{ search.baskets }} group by 1) as sizes
    ) as marked
  {%- endset %}
  {% set shortest, long_baskets, other_pairings = basket_sql._fetch(plan, census)[0] %}
  {% if not long_baskets or pairings < 4 * other_pairings %}
    {% do return([]) %}
  {% endif %}

  {% set by_size = 'select * from %s where %s' % (search.baskets, size) %}
  {% set short = basket_sql._step(plan, 'short_baskets', '%s < %d' % (by_size, shortest)) %}
  {% set spread = basket_sql._spread(plan, short, search.threads) %}
  {% set short_lines = '(%s)' % basket_sql._anchored_lines(spread, none, 'anchor > 0', search.frequent) %}
  {% set candidates -%}
    (
      select anchor, partner
      from {{ basket_sql._dialect('unnested', short_lines, 'partners', 'partner') }} as pairings
      group by anchor, partner
      having count(*) >= {{ min_count - long_baskets }}
    )
  {%- endset %}
  {% set candidates = search.only.pairs if search.only else candidates %}
  {% set long = '(%s >= %d)' % (by_size, shortest) %}
  {% set long_lines -%}
    -- One row per anchor in a long basket, with those of its candidate partners that the basket holds.
    with held as (
      select basket, grp{{ carried }}, anchor, partner
      from {{ basket_sql._dialect('unnested', candidates, basket_sql._list(['anchor', 'partner']), 'code') }} as members
      join {{ basket_sql._dialect('unnested', long, 'codes', 'code') }} as lines using (code)
      group by basket, grp{{ carried }}, anchor, partner
      having count(*) = 2
    )

    select anchor{{ carried }}, {{ basket_sql._dialect('collect_codes', 'partner') }} as partners
    from held
    group by basket, grp{{ carried }}, anchor
  {%- endset %}
  {% set long_lines = basket_sql._step(plan, 'long_lines', long_lines) %}

  {% set items -%}
    -- One row per frequent item, with the pairings that are left to count. Batches are cut by those.
    select id, code, item, grp, baskets, coalesce(remaining.pairings, 0) as pairings, total, min_count
    from {{ search.frequent }} as frequent
    left join (
      select anchor, cast(sum({{ basket_sql._dialect('list_size', 'partners') }}) as bigint) as pairings
      from (select * from {{ short_lines }} as lines union all select anchor, partners from {{ long_lines }}) as lines
      group by anchor
    ) as remaining on anchor = code
  {%- endset %}
  {% do search.update(baskets=short, long_lines=long_lines, frequent=basket_sql._step(plan, 'frequent_items', items)) %}
  {% do return([short, long_lines, search.frequent]) %}
{% endmacro %}
