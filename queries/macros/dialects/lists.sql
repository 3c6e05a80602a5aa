{# An aggregate: a group's values as a sorted list. #}
{% macro _collect_sorted(value) %}
  {% do return(adapter.dispatch('collect_sorted', 'basket_sql')(value)) %}
{% endmacro %}

{% macro default__collect_sorted(value) -%}
  list_sort(list({{ value }}))
{%- endmacro %}

{% macro postgres__collect_sorted(value) -%}
  array_agg({{ value }} order by {{ basket_sql._any_type_order(value) }})
{%- endmacro %}

{% macro spark__collect_sorted(value) -%}
  sort_array(collect_list({{ value }}))
{%- endmacro %}


{# An aggregate: a group's codes as a sorted list, without repeats or nulls. #}
{% macro _collect_codes(code) %}
  {% do return(adapter.dispatch('collect_codes', 'basket_sql')(code)) %}
{% endmacro %}

{% macro default__collect_codes(code) -%}
  {#- Comparing neighbours is three times as fast as list_distinct. -#}
  list_transform([list_sort(list({{ code }}))], lambda sorted:
    list_filter(sorted, lambda code, place: code > coalesce(sorted[place - 1], -1)))[1]
{%- endmacro %}

{% macro postgres__collect_codes(code) -%}
  array_remove(array_agg(distinct {{ code }} order by {{ code }}), null)
{%- endmacro %}

{% macro spark__collect_codes(code) -%}
  sort_array(collect_set({{ code }}))
{%- endmacro %}


{# In a select list: a row for each element. #}
{% macro _each(list) %}
  {% do return(adapter.dispatch('each', 'basket_sql')(list)) %}
{% endmacro %}

{% macro default__each(list) %}unnest({{ list }}){% endmacro %}

{% macro spark__each(list) %}explode({{ list }}){% endmacro %}


{# In a select list: a row for each element, with the number of elements that come before it. #}
{% macro _each_counted(list, element, earlier) %}
  {% do return(adapter.dispatch('each_counted', 'basket_sql')(list, element, earlier)) %}
{% endmacro %}

{% macro default__each_counted(list, element, earlier) -%}
  unnest({{ list }}) as {{ element }}, generate_subscripts({{ list }}, 1) - 1 as {{ earlier }}
{%- endmacro %}

{% macro spark__each_counted(list, element, earlier) -%}
  posexplode({{ list }}) as ({{ earlier }}, {{ element }})
{%- endmacro %}


{% macro _list_size(list) %}
  {% do return(adapter.dispatch('list_size', 'basket_sql')(list)) %}
{% endmacro %}

{% macro default__list_size(list) %}cardinality({{ list }}){% endmacro %}

{% macro duckdb__list_size(list) %}len({{ list }}){% endmacro %}


{% macro _first_elements(list, number) %}
  {% do return(adapter.dispatch('first_elements', 'basket_sql')(list, number)) %}
{% endmacro %}

{% macro default__first_elements(list, number) %}{{ list }}[1:{{ number }}]{% endmacro %}

{% macro spark__first_elements(list, number) -%}
  slice({{ list }}, 1, cast({{ number }} as integer))
{%- endmacro %}


{# A list without its first `skipped` elements. #}
{% macro _later_elements(list, skipped) %}
  {% do return(adapter.dispatch('later_elements', 'basket_sql')(list, skipped)) %}
{% endmacro %}

{% macro default__later_elements(list, skipped) %}{{ list }}[{{ skipped + 1 }}:]{% endmacro %}

{% macro spark__later_elements(list, skipped) -%}
  slice({{ list }}, {{ skipped + 1 }}, size({{ list }}))
{%- endmacro %}


{% macro _list(elements) %}
  {% do return(adapter.dispatch('list_of', 'basket_sql')(elements | join(', '))) %}
{% endmacro %}

{% macro default__list_of(elements) %}array[{{ elements }}]{% endmacro %}

{% macro spark__list_of(elements) %}array({{ elements }}){% endmacro %}


{# Lines numbered from 0 for each anchor: anchor, size (the anchor's lines), place and partners. #}
{% macro _number_by_anchor(lines) %}
  {% do return(adapter.dispatch('number_by_anchor', 'basket_sql')(lines)) %}
{% endmacro %}

{% macro default__number_by_anchor(lines) -%}
  select
    anchor,
    cast(count(*) over (partition by anchor) as integer) as size,
    cast(row_number() over (partition by anchor order by anchor) - 1 as integer) as place,
    partners
  from {{ lines }}
{%- endmacro %}

{% macro duckdb__number_by_anchor(lines) -%}
  select anchor, len(lines)::integer as size, unnest(range(len(lines)))::integer as place, unnest(lines) as partners
  from (select anchor, list(partners) as lines from {{ lines }} group by anchor)
{%- endmacro %}


{# Whether a list has every element of another. #}
{% macro _has_all(list, elements) %}
  {% do return(adapter.dispatch('has_all', 'basket_sql')(list, elements)) %}
{% endmacro %}

{% macro default__has_all(list, elements) -%}
  {#- Fifteen times as fast as list_has_all. -#}
  len(list_filter({{ elements }}, lambda element: not list_contains({{ list }}, element))) = 0
{%- endmacro %}

{% macro postgres__has_all(list, elements) %}{{ list }} @> {{ elements }}{% endmacro %}

{% macro spark__has_all(list, elements) -%}
  forall({{ elements }}, element -> array_contains({{ list }}, element))
{%- endmacro %}


{# The element at a place, from 1, or null past the end. #}
{% macro _element(list, place) %}
  {% do return(adapter.dispatch('element', 'basket_sql')(list, place)) %}
{% endmacro %}

{% macro default__element(list, place) %}{{ list }}[{{ place }}]{% endmacro %}

{% macro spark__element(list, place) %}get({{ list }}, {{ place - 1 }}){% endmacro %}
