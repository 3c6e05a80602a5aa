{#
  Groups. With `by`, each store, segment or period is mined as if it were a data set of its own, with
  its own N. The groups are numbered, every line takes its group's number (grp), and every later
  count is grouped by that number. `label` is the `by` column itself, or the period that it falls in.
#}

{# One row per group. A missing label makes a group too, the last. #}
{% macro _basket_groups(lines, label) -%}
with labels as (
  select distinct {{ label }} as label
  from {{ lines }}
)

select
  label,
  cast(row_number() over (
    order by label is null, {{ basket_sql._dialect('any_type_order', 'label') }}
  ) as integer) as grp
from labels
{%- endmacro %}


{# One row per line, with its grp. That is null for a cart whose label no basket has. #}
{% macro _lines_in_groups(lines, label, groups) -%}
select
  labelled.*,
  case
    when line_label is null then (select max(grp) from {{ groups }} where label is null)
    else grp
  end as grp
from (select *, {{ label }} as line_label from {{ lines }} as lines) as labelled
left join {{ groups }} as basket_groups
  on {{ basket_sql._text('label') }} = {{ basket_sql._text('line_label') }}
{%- endmacro %}
