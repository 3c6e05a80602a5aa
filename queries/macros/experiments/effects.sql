{#
  The effect of an arm is its mean outcome less that of the control arm. Its 95% interval is Welch's,
  which does not take the two arms to have the same variance. With v = variance / customers for each:

    standard error = sqrt(v + control's v)
    freedom        = (v + control's v)^2 / (v^2 / (customers - 1) + control's v^2 / (its customers - 1))
    interval       = effect ± t(freedom) * standard error

  There is no interval if either arm has one customer, or if the outcome varies in neither.
#}

{# One row per group and arm: its effect, with the standard error and the degrees of freedom. #}
{% macro _arm_differences(customers, groups) -%}
{%- set keys = groups + ['is_control', 'treatment'] -%}
with arms as (
  select
    {{ keys | join(', ') }},
    count(*) as customers,
    avg(outcome) as mean,
    case when count(*) > 1 and min(outcome) = max(outcome) then 0 else var_samp(outcome) / count(*) end as v
  from {{ customers }} as given
  group by {{ keys | join(', ') }}
),

paired as (
  select
    arms.*,
    {%- for figure in ['customers', 'mean', 'v'] %}
    max(case when is_control then {{ figure }} end) over same_group as control_{{ figure }}{{ ',' if not loop.last }}
    {%- endfor %}
  from arms
  window same_group as (partition by {{ groups | join(', ') or 'customers > 0' }})
)

select
  row_number() over (
    order by
      {%- for group in groups %}
      {{ group }} is null, {{ basket_sql._dialect('any_type_order', group) }},
      {%- endfor %}
      is_control desc, {{ basket_sql._dialect('any_type_order', 'treatment') }}
  ) as listed_at,
  {{ keys | join(', ') }},
  customers,
  mean,
  case when not is_control then mean - control_mean end as effect,
  sqrt(v + control_v) as standard_error,
  case when not is_control and v + control_v > 0
    then power(v + control_v, 2) / (v * v / (customers - 1) + control_v * control_v / (control_customers - 1))
  end as freedom
from paired
{% endmacro %}


{#
  The 97.5th percentile of Student's t, which SQL lacks. Its logarithm is a polynomial in 1 / freedom,
  fitted by least squares. It is right to eight digits for any freedom of 1 or more.
#}
{% macro _t_quantile(freedom) -%}
  {%- set coefficients = [
    1.210365045804, 0.707563394566, 0.152547058356, -0.23603017399, -0.074838926518, 0.24727323106,
    -0.442070420121, 0.831406352161, -1.013291005761, 0.715405914481, -0.273443619095, 0.044277488603,
  ] -%}
  1.959963984540054 * exp(
    {%- for coefficient in coefficients %}
    {{ '+ ' if not loop.first }}{{ coefficient }} / power({{ freedom }}, {{ loop.index }})
    {%- endfor %}
  )
{%- endmacro %}


{# One row per group and arm, the control arm first. Only Python can supply p-values. #}
{% macro _arm_effects(differences, by, p_values=none) -%}
select
  {%- for name in by %}
  group_{{ loop.index }} as {{ basket_sql._quote(name) }},
  {%- endfor %}
  treatment,
  customers,
  mean,
  effect,
  effect - reach as effect_low,
  effect + reach as effect_high{{ ',\n  p_value' if p_values }}
from (
  select *, standard_error * {{ basket_sql._t_quantile('freedom') }} as reach
  from {{ differences }} as differences
) as reaches
{%- if p_values %}
left join {{ p_values }} as p_values on p_values.tested = reaches.listed_at
{%- endif %}
order by listed_at
{% endmacro %}
