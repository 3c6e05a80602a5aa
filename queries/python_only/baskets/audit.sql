{# Every line, with the reason why it is left out or kept. The arguments are those of _basket_lines. #}
{% macro _line_census(source, basket, item, quantity, ignore, fold_case, keep_empty, sep=none, lists=false) %}
{%- set faults = basket_sql._line_faults(quantity, ignore, fold_case, keep_empty) %}
select
  case
    {%- for reason, condition in faults.items() if condition %}
    when {{ condition }} then '{{ reason }}'
    {%- endfor %}
    when item is not null then 'purchases'
    else 'empty_baskets'
  end as reason,
  {{ faults.ignored_lines or 'false' }} as is_ignored
from {{ basket_sql._source_lines(source, basket, item, quantity, sep, lists, is_typed=true) }} as line
{% endmacro %}
