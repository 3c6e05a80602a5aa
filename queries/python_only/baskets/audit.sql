{# Checks on the lines as they are read. The arguments are those of _basket_lines. #}

{# Queries for the `total` of lines, their number by `reasons`, and the `first_ignored` line. #}
{% macro _line_census(source, basket, item, quantity, ignore, fold_case, keep_empty, sep=none, lists=false) %}
  {% set lines = basket_sql._source_lines(source, basket, item, quantity, sep, lists, is_typed=true) ~ ' as line' %}
  {% set faults = basket_sql._line_faults(quantity, ignore, fold_case, keep_empty) %}
  {% set reasons -%}
select reason, count(*)
from (
  select
    case
      {%- for reason, condition in faults.items() if condition %}
      when {{ condition }} then '{{ reason }}'
      {%- endfor %}
      when item is not null then 'purchases'
      else 'empty_baskets'
    end as reason
  from {{ lines }}
) as reasons
group by reason
  {%- endset %}
  {% do return({
    'total': 'select count(*) from ' ~ lines,
    'reasons': reasons,
    'first_ignored': 'select 1 from %s where %s limit 1' % (lines, faults.ignored_lines),
  }) %}
{% endmacro %}


{# One row: the lines that went into encoded baskets, repeats included. #}
{% macro _encoded_lines(encoded) -%}
select cast(coalesce(sum(source_lines), 0) as bigint) from {{ encoded.item_counts }}
{%- endmacro %}
