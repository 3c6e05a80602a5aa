{# The itemsets table. Returns its SELECT, and the step that has a row for each of its rows. #}
{% macro _itemsets_table(plan, encoded, settings) %}
  {# A length cap must not make a set closed or maximal, so look one level past it. #}
  {% set looks_up = settings.kind in ['closed', 'maximal'] and settings.max_len %}
  {% set found = basket_sql._focused_search(plan, encoded, dict(settings, max_len=settings.max_len + 1) if looks_up else settings) %}
  {% set chosen = found.itemsets %}
  {% if settings.kind != 'all' %}
    {% set chosen = basket_sql._step(plan, settings.kind ~ '_itemsets', basket_sql._itemsets_of_kind(found, settings)) %}
  {% endif %}
  {% set order = 'baskets desc, length, id' %}
  {% set chosen = basket_sql._sift_itemsets(plan, encoded, found, chosen, order, settings) %}

  {% set group = basket_sql._group_clauses(encoded) %}
  {% set select -%}
with named as ({{ basket_sql._item_lists(chosen, found.frequent) }})

select {{ group.column }}items as itemset, length, baskets, {{ basket_sql._double('baskets') }} / total as support
from named
join {{ chosen }} as itemsets using (id){{ group.join }}
order by {{ group.order }}{{ order }}
  {%- endset %}
  {% do return({'select': select, 'rows': chosen}) %}
{% endmacro %}


{# A row is an itemset of the kind asked for. Its neighbours, one item away, settle each kind. #}
{% macro _itemsets_of_kind(found, settings) -%}
with members as (
  select id, length, baskets, {{ basket_sql._dialect('each', 'codes') }} as code from {{ found.itemsets }}
),

subsets as (
  select members.id, length, members.baskets, total, {{ basket_sql._dialect('exclusive_or', 'members.id', 'items.id') }} as subset_id
  from members
  join {{ found.frequent }} as items using (code)
),

ruled_out as (
  {%- if settings.kind == 'maximal' %}
  select subset_id as id from subsets
  {%- else %}
  select {{ 'subset_id as id' if settings.kind == 'closed' else 'subsets.id' }}
  from subsets
  left join {{ found.itemsets }} as smaller on smaller.id = subset_id
  where subsets.baskets = coalesce(smaller.baskets, total)
  {%- endif %}
)

select * from {{ found.itemsets }} as itemsets
where not exists (select 1 from ruled_out where ruled_out.id = itemsets.id)
{%- if settings.max_len %} and length <= {{ settings.max_len }}{% endif %}
{%- endmacro %}


{# A row is an itemset's id, its items as a sorted list, and its group and N. #}
{% macro _item_lists(itemsets, frequent) -%}
select members.id, {{ basket_sql._dialect('collect_sorted', 'item') }} as items, min(grp) as grp, min(total) as total
from (select id, {{ basket_sql._dialect('each', 'codes') }} as code from {{ itemsets }} as itemsets) as members
join {{ frequent }} as frequent using (code)
group by members.id
{%- endmacro %}
