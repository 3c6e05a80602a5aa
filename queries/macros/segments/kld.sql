{#
  Kullback-Leibler (KL) divergence: how unlike its comparison group a segment is on one attribute.

  Cut the attribute into bins, such as decades of age. In each bin,

    p = the share of the comparison group that is in the bin (by default the group is everyone)
    q = the share of the segment that is in the bin

    kld = the sum over all bins of p * ln(p / q), which textbooks write as KL(group || segment)

  It is 0 when the two have the same mix, and grows as they differ. For example, if everyone is
  50% young and 50% old, and a segment is 80% young and 20% old, then

    kld = 0.5 * ln(0.5 / 0.8) + 0.5 * ln(0.5 / 0.2) = -0.235 + 0.458 = 0.223

  Three related figures come from the same shares:

    kld_reverse = the sum of q * ln(q / p)
    psi         = kld + kld_reverse, the population stability index
    js          = the Jensen-Shannon divergence: the mean of how far p and q each diverge from
                  their midpoint, (p + q) / 2

  The first query computes each bin's term, and the second adds the terms up. A term is 0 if the
  share in front of its ln is 0. Dividing by the share of an empty bin would give infinity, so the
  divisors are smooth_q and smooth_p. They equal q and p, unless that side has an empty bin: then all
  its shares are smoothed (see shares.sql).
#}

{% macro _kld_terms(shares) %}
-- One row per segment, attribute and bin: what the bin adds to each divergence.
select
  *,
  case
    when p = 0 then 0
    when smooth_q = 0 then {{ basket_sql._infinity() }}
    else p * ln(p / smooth_q)
  end as contribution,
  case
    when q = 0 then 0
    when smooth_p = 0 then {{ basket_sql._infinity() }}
    else q * ln(q / smooth_p)
  end as reverse_term,
  case when p = 0 then 0 else p * ln(2 * p / (p + q)) / 2 end
    + case when q = 0 then 0 else q * ln(2 * q / (p + q)) / 2 end as js_term,
  -- As contribution, but with the smoothing fixed at 0.5, for significance.sql to compare with chance.
  case when p = 0 then 0 else p * ln(p / steady_q) end as steady_term,
  -- Below 0 where the segment has more than its share of the bin.
  case
    when smooth_q = 0 then {{ basket_sql._infinity() }}
    when p > 0 then ln(p / smooth_q)
    when smooth_p > 0 then ln(smooth_p / smooth_q)
    when smooth_p = 0 then -{{ basket_sql._infinity() }}
  end as log_ratio
from {{ shares }} as shares
{% endmacro %}


{% macro _kld(terms) %}
-- One row per segment and attribute: its divergences. Rounding can leave a sum just below 0.
select
  segment_number,
  attribute_number,
  greatest(sum(contribution), 0) as kld,
  greatest(sum(reverse_term), 0) as kld_reverse,
  greatest(sum(contribution), 0) + greatest(sum(reverse_term), 0) as psi,
  greatest(sum(js_term), 0) as js,
  smoothed,
  -- significance.sql needs the rest.
  sum(steady_term) as steady_kld,
  count(*) as bins,
  max(design_effect) * max(sampling_variance) as variance
from {{ terms }}
where is_comparable
group by segment_number, attribute_number, smoothed
{% endmacro %}
