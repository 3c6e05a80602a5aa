{#
  Refuse a spreadsheet's totals, which would count people twice. `sizes` has the `label`,
  `weighed_rows` and `members` of each segment. A segment that is named like a total is taken for one
  if it is a single row, or as large as what it names: all the others, or North for North Total.
#}
{% macro _guard_against_totals(plan, column, sizes) %}
  {% set mark = basket_sql._literal("'") %}
  {% set faults %}
    with named as (
      select
        label, weighed_rows, members,
        coalesce(
          {{ basket_sql._first_group('lower(label)', '^(.+) (?:sub-?)?total:?$') }},
          {{ basket_sql._first_group('lower(label)', '^(?:sub-?)?total (.+)$') }}
        ) as subject,
        {{ basket_sql._is_total('label') }} as is_total
      from {{ sizes }} as sizes
      where label is not null and weighed_rows > 0
    ),

    totals as (
      select distinct
        {{ mark }} || replace(named.label, {{ mark }}, {{ mark }} || {{ mark }}) || {{ mark }} as quoted
      from named
      left join named as part on lower(part.label) = named.subject
      cross join (
        select case when count(*) > 1 then sum(members) end as members from named where not is_total
      ) as others
      where (named.weighed_rows = 1 and (named.is_total or part.label is not null))
        or (named.is_total and abs(coalesce(part.members, others.members) / named.members - 1) < 1e-6)
    )

    select
      {{ basket_sql._literal(
        "The column '" ~ column ~ "' holds totals of other rows. Leave them out with where=, as in: "
        ~ basket_sql._quote(column) ~ ' not in ('
      ) }}
      || {{ basket_sql._dialect('joined_text', basket_sql._dialect('collect_sorted', 'quoted')) }} || ')' as message
    from totals
    having count(*) > 0
  {% endset %}
  {% do return(basket_sql._guard(plan, faults)) %}
{% endmacro %}
