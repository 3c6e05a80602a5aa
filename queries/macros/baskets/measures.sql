{#
  How strong is the rule "baskets that hold A also hold B"? A is the antecedent, or left side, and
  B the consequent, or right side.

    support     baskets with both / all baskets           How common is the combination?
    confidence  baskets with both / baskets with A        How often does B come with A?
    lift        confidence / support of B                 How many times likelier does A make B?
    leverage    support - support of A * support of B     How far above chance is the support?
    conviction  (1 - support of B) / (1 - confidence)     How much more often would chance be wrong?

  If A and B have nothing to do with each other, lift is 1. If 20 of 100 baskets hold A, 25 hold B
  and 10 hold both, support is 0.1, confidence is 0.5 and lift is 0.5 / 0.25 = 2.

  Every measure comes from the four counts that rules.sql gives each rule: the baskets with both
  (`together`), with A (`with_left`), with B (`with_right`) and in all (`total`). The formulas are
  rearranged to divide only once, so that equal ratios give equal figures.
#}

{# One row per rule, with its measures. #}
{% macro _with_measures(rules) -%}
select
  *,
  with_left / total                                             as antecedent_support,
  with_right / total                                            as consequent_support,
  together / total                                              as support,
  together / with_left                                          as confidence,
  together * total / (with_left * with_right)                   as lift,
  (together * total - with_left * with_right) / (total * total) as leverage,
  case
    when together < with_left then with_left * (total - with_right) / (total * (with_left - together))
    when with_right < total then {{ basket_sql._infinity() }}
  end as conviction
from (
  select
    *,
    {{ basket_sql._double('baskets') }} as together,
    {{ basket_sql._double('antecedent_baskets') }} as with_left,
    {{ basket_sql._double('consequent_baskets') }} as with_right
  from {{ rules }} as rules
) as counts
{%- endmacro %}


{#
  One row per rule, with the measures that are shown on request. A ratio of 0 to 0 is null.

  `measured` comes from _with_measures. `z_score` says how far `together` is from what chance would
  give, in standard errors.
#}
{% macro _with_further_measures(measured) -%}
select
  *,
  together / with_either                                             as jaccard,
  together / sqrt(with_left * with_right)                            as cosine,
  together * (with_left + with_right) / (2 * with_left * with_right) as kulczynski,
  abs(with_left - with_right) / with_either                          as imbalance,
  excess / nullif(with_left * (total - with_right), 0)               as certainty,
  excess / sqrt(margins)                                             as phi,
  excess / sqrt(margins) * sqrt(total)                               as z_score,
  excess * excess * total / margins                                  as chi_squared,
  excess / nullif(greatest(together * (total - with_left), with_left * (with_right - together)), 0) as zhang,
  case
    when differing > 0 then agreeing / differing
    when agreeing > 0 then {{ basket_sql._infinity() }}
  end as odds_ratio
from (
  select
    *,
    with_left + with_right - together                                              as with_either,
    together * total - with_left * with_right                                      as excess,
    nullif(with_left * with_right * (total - with_left) * (total - with_right), 0) as margins,
    together * (total - with_left - with_right + together)                         as agreeing,
    (with_left - together) * (with_right - together)                               as differing
  from {{ measured }} as measured
) as terms
{%- endmacro %}


{#
  One row per row given, with Wilson's 95% interval for a share of hits in trials.

  The new columns are <share>_low and <share>_high.
#}
{% macro _with_wilson_interval(rows, hits, trials, share) -%}
select
  *,
  case when hits_seen = 0 then 0 else
    (hits_seen + z95 * (z95 / 2 - sqrt(hits_seen * misses / (hits_seen + misses) + z95 * z95 / 4)))
    / (hits_seen + misses + z95 * z95)
  end as {{ share }}_low,
  case when misses = 0 then 1 else
    (hits_seen + z95 * (z95 / 2 + sqrt(hits_seen * misses / (hits_seen + misses) + z95 * z95 / 4)))
    / (hits_seen + misses + z95 * z95)
  end as {{ share }}_high
from (
  select
    *,
    {{ basket_sql._double(hits) }} as hits_seen,
    {{ trials }} - {{ hits }} as misses,
    {{ basket_sql._double(1.959963984540054) }} as z95
  from {{ rows }} as given
) as counts
{%- endmacro %}


{#
  One row per rule, with 95% intervals for its confidence and its lift.

  By the delta method, the variance of ln(lift) is that of ln(confidence) plus a term for the
  consequent's support. The first part comes from Wilson's interval here, which stays wide for small
  counts and at confidence 1. `measured` comes from _with_measures.
#}
{% macro _with_intervals(measured) -%}
select
  *,
  lift * exp(-sqrt(power(ln(confidence_low / nullif(confidence, 0)), 2) + consequent_term)) as lift_low,
  lift * exp(sqrt(power(ln(confidence_high / nullif(confidence, 0)), 2) + consequent_term)) as lift_high
from (
  select
    *,
    3.841458820694124 * greatest((2 * confidence - 1) / with_right - 1 / {{ basket_sql._double('total') }}, 0)
      as consequent_term
  from (
    {{ basket_sql._with_wilson_interval(measured, 'baskets', 'antecedent_baskets', 'confidence') }}
  ) as bounded
) as terms
{%- endmacro %}
