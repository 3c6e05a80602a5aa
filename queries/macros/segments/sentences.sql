{# `others` names the comparison group, as in "everyone". #}
{% macro _segment_sentences(plan, cells, tests, others) %}
{%- set figures = basket_sql._segment_figures(plan, cells, tests) %}
{%- set label = basket_sql._segment_label('figures.segment', cells.timezone) %}
-- One row for each segment and attribute: the bins whose shares differ most, and a sentence.
with gaps as (
  select
    segment_number,
    attribute_number,
    bin,
    p,
    q,
    {%- for name, gap in [('over', 'q - p'), ('under', 'p - q')] %}
    row_number() over (
      partition by segment_number, attribute_number order by round(({{ gap }}) * 1e12) desc, bin_order
    ) as {{ name }}_rank{{ ',' if not loop.last }}
    {%- endfor %}
  from {{ cells.relation }}
  where abs(q - p) > 1e-12
)

select
  figures.segment,
  rank,
  attribute,
  kld,
  strength,
  significant,
  more.bin as over_bin,
  more.q as over_share,
  more.p as over_population_share,
  fewer.bin as under_bin,
  fewer.q as under_share,
  fewer.p as under_population_share,
  'In ' || case when lower({{ label }}) like 'segment%' then '' else 'segment ' end || {{ label }}
  || ', ' || attribute || case
    when significant and more.bin is not null and fewer.bin is not null then
      ' is more often "' || more.bin || '" (' || {{ basket_sql._percent_text('more.q') }}
      || ', against ' || {{ basket_sql._percent_text('more.p') }}
      || {{ basket_sql._literal(' of ' ~ others) }}
      || ') and less often "' || fewer.bin || '" (' || {{ basket_sql._percent_text('fewer.q') }}
      || ', against ' || {{ basket_sql._percent_text('fewer.p') }} || '): ' || case strength
        when 'strong' then 'a strong difference.'
        when 'good' then 'a clear difference.'
        when 'weak' then 'a small difference, but more than chance.'
        else 'more than chance, but there are too few members to say how much.'
      end
    else {{ basket_sql._literal(' differs from ' ~ others ~ ' by no more than chance could explain.') }}
  end as sentence
from {{ figures }} as figures
{%- for alias, name in [('more', 'over'), ('fewer', 'under')] %}
left join gaps as {{ alias }}
  on {{ alias }}.segment_number = figures.segment_number
  and {{ alias }}.attribute_number = figures.attribute_number
  and {{ alias }}.{{ name }}_rank = 1
{%- endfor %}
order by figures.segment_number, rank
{% endmacro %}


{% macro _percent_text(share) %}
  {% do return(basket_sql._text('cast(100 * ' ~ share ~ ' as decimal(4, 1))') ~ " || '%'") %}
{% endmacro %}
