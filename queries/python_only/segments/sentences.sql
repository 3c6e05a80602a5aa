{# `others` names the comparison group, as in "everyone". #}
{% macro _segment_sentences(cells, figures, others) %}
-- One row per segment and attribute: the bins whose shares differ most, and a sentence.
with gaps as (
  select
    segment_number, attribute_number, bin, p, q,
    '"' || bin || '" (' || {{ basket_sql._text(basket_sql._dialect('as_decimal', '100 * q', 4, 1)) }}
      || '%, against ' || {{ basket_sql._text(basket_sql._dialect('as_decimal', '100 * p', 4, 1)) }}
      || '%' as phrase,
    row_number() over (
      partition by segment_number, attribute_number order by round((q - p) * 1e12) desc, bin_order
    ) as over_rank,
    row_number() over (
      partition by segment_number, attribute_number order by round((p - q) * 1e12) desc, bin_order
    ) as under_rank
  from {{ cells.relation }}
  where abs(q - p) > 1e-12
),

labelled as (
  select
    *,
    {{ basket_sql._segment_label('segment', cells.timezone) }} as label,
    {{ basket_sql._literal(others) }} as comparison
  from {{ figures }} as figures
)

select
  segment, rank, attribute, kld, strength, significant,
  more.bin as over_bin,
  more.q as over_share,
  more.p as over_population_share,
  fewer.bin as under_bin,
  fewer.q as under_share,
  fewer.p as under_population_share,
  'In ' || case when lower(label) like 'segment%' then '' else 'segment ' end || label || ', ' || attribute
  || case
    when significant and more.bin is not null and fewer.bin is not null then
      ' is more often ' || more.phrase || ' of ' || comparison || ') and less often ' || fewer.phrase || '): '
      || case strength
        when 'strong' then 'a strong difference.'
        when 'good' then 'a clear difference.'
        when 'weak' then 'a small difference, but more than chance.'
        else 'more than chance, but there are too few members to say how much.'
      end
    else ' differs from ' || comparison || ' by no more than chance could explain.'
  end as sentence
from labelled
left join gaps as more on more.over_rank = 1
  and more.segment_number = labelled.segment_number and more.attribute_number = labelled.attribute_number
left join gaps as fewer on fewer.under_rank = 1
  and fewer.segment_number = labelled.segment_number and fewer.attribute_number = labelled.attribute_number
order by labelled.segment_number, rank
{% endmacro %}
