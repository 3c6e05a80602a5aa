{#
  Shares: how a segment and its comparison group (`base_`) are spread over an attribute's bins.

    q = the segment's members in the bin / all its members
    p = the comparison group's members in the bin / all its members

  Smoothing. If a side has an empty bin, each of its bins gets `smoothing` more members, by default
  half a member, so that the divergences of kld.sql stay finite:

    smooth_q = (members in the bin + smoothing) / (all members + smoothing * bins)

  With weights, a `total` is a sum of weights, a `size` is a number of people, and an added member
  has the side's mean weight. A side with no known value (see coverage.sql) has null shares.
#}
{% macro _segment_shares(sides, smoothing) %}
-- One row per segment, attribute and bin: q is the segment's share, and p the comparison group's.
with totals as (
  select
    *,
    nullif(sum(members) over all_bins, 0) as total,
    nullif(sum(base_members) over all_bins, 0) as base_total,
    nullif(sum(other_members) over all_bins, 0) as other_total,
    sum(observations) over all_bins as size,
    sum(base_observations) over all_bins as base_size,
    sum(other_observations) over all_bins as other_size,
    count(*) over all_bins as bins,
    min(members) over all_bins = 0 as has_gap,
    min(base_members) over all_bins = 0 as base_has_gap
  from {{ sides }}
  window all_bins as (partition by segment_number, attribute_number)
),

padded as (
  select
    *,
    {{ smoothing }} as smoothing,
    -- The weight of one added member, or 0 where no bin is empty.
    case when has_gap then total / nullif(size, 0) else 0 end as pad,
    case when base_has_gap then base_total / nullif(base_size, 0) else 0 end as base_pad,
    -- How many times unequal weights multiply the variance of this bin's count: 1 without weights.
    greatest(
      coalesce(squares / nullif(members, 0) * (size / total), 0),
      coalesce(other_squares / nullif(other_members, 0) * (other_size / other_total), 0)
    ) as design_effect
  from totals
)

select
  segment, segment_number, attribute, attribute_number, bin, bin_order, members, size, other_size,
  size > 0 and base_size > 0 as is_comparable,
  members / total as q,
  base_members / base_total as p,
  (members + smoothing * pad) / (total + smoothing * pad * bins) as smooth_q,
  (base_members + smoothing * base_pad) / (base_total + smoothing * base_pad * bins) as smooth_p,
  (members + 0.5 * pad) / (total + 0.5 * pad * bins) as steady_q,
  (has_gap or base_has_gap) and smoothing > 0 as smoothed,
  -- The rest is for judging chance. A segment differs less from a group that includes it.
  1 / nullif(size, 0) + case when in_base then -1 else 1 end / nullif(base_size, 0) as sampling_variance,
  design_effect,
  -- Effective counts: the numbers of equally weighted people that would be as precise.
  coalesce(members * (size / total), 0) / design_effect as own_count,
  coalesce(other_members * (other_size / other_total), 0) / design_effect as other_count
from padded
{% endmacro %}
