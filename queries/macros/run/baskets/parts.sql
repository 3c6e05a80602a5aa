{# Parts of the encoded baskets, in the form that a search takes, and counts of given itemsets. #}

{# The baskets that a SELECT picks. With `same_total`, N stays that of all baskets. #}
{% macro _some_baskets(plan, encoded, select, same_total=false) %}
  {% set baskets = basket_sql._step(plan, 'some_baskets', select) %}
  {% set counts -%}
    select code, item, grp, counts.baskets, counts.pairings, {{ 'items' if same_total else 'totals' }}.total
    from {{ encoded.item_counts }} as items
    join (
      select code, count(*) as baskets, cast(sum(commoner) as bigint) as pairings
      from {{ basket_sql._dialect('unnested_in_order', baskets, 'codes', 'code', 'commoner') }} as lines
      group by code
    ) as counts using (code)
    {%- if not same_total %}
    join (select grp, count(*) as total from {{ baskets }} group by grp) as totals using (grp)
    {%- endif %}
  {%- endset %}
  {% do return(dict(encoded, baskets=baskets, item_counts=basket_sql._step(plan, 'item_counts', counts))) %}
{% endmacro %}


{# The group that meets a condition. Its items take group 0, so that ids agree across groups. #}
{% macro _one_group(plan, encoded, condition) %}
  {% set in_group = 'grp in (select grp from %s where %s)' % (encoded.groups, condition) %}
  {% set items = 'select code, item, 0 as grp, baskets, pairings, total from ' ~ encoded.item_counts %}
  {% do return(dict(
    encoded,
    baskets=basket_sql._step(plan, 'group_baskets', 'select * from %s where %s' % (encoded.baskets, in_group)),
    item_counts=basket_sql._step(plan, 'group_items', '%s as items where items.%s' % (items, in_group)),
    groups=none
  )) %}
{% endmacro %}


{# Count a step of itemsets that has all its own subsets. Those that no basket holds get no row. #}
{% macro _count_itemsets(plan, encoded, itemsets, longest, settings) %}
  {% set pairs -%}
    select {{ basket_sql._first_pair('max(code)') }} + min(code) as pair, max(code) as anchor, min(code) as partner
    from {{ basket_sql._dialect('unnested', itemsets, 'codes', 'code') }} as members
    where length = 2
    group by id
  {%- endset %}
  {% set only = {'itemsets': itemsets, 'pairs': basket_sql._step(plan, 'wanted_pairs', pairs)} %}
  {% set anything = dict(settings, min_support=none, min_count=1, max_len=longest) %}
  {% do return(basket_sql._search_itemsets(plan, encoded, anything, only=only)) %}
{% endmacro %}
