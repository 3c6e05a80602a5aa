{#
  A stratum is a set of baskets that are alike: they have the same circumstances (the group of by=, and
  the values of adjust_for), and about the same size. like_for_like.sql compares baskets only within a
  stratum, so it needs the count of each itemset in each.

  Size is the number of products. It is exact up to 5, and then in bands that grow by a quarter: 6, 7,
  8 to 9, 10 to 12, 13 to 15 and so on. A basket of the smallest size in its band is at the band's edge:
  with one product fewer, it belongs one stratum lower. So itemsets are counted by `cell`, which is
  2 * stratum + 1 at an edge and 2 * stratum elsewhere.

  The counting is that of apriori.sql, with one bit set per itemset and cell.
#}

{% macro _size_band(size) -%}
cast(case when {{ size }} <= 5 then {{ size }} else 5 + ceil(ln({{ basket_sql._double(size) }} / 5) / ln(1.25)) end as integer)
{%- endmacro %}


{#
  What a value of adjust_for stands for, as text: itself or, for a date or time, its week.

  Text is read as a date only where no spelling or time zone leaves it in doubt, and is otherwise refused.
#}
{% macro _circumstance(value, timezone) -%}
{%- set text = basket_sql._as_text(value) -%}
{%- set local_day = basket_sql._local_date(basket_sql._dialect('as_timestamp', text), timezone) -%}
{%- set plain_date = '^[0-9]{4}-[0-9]{2}-[0-9]{2}%s$' % ('' if timezone else '(?:[ T][0-9:.]+)?') -%}
{%- set any_date = '^(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4})(?:$|[ T])' -%}
{%- set refusal = "'adjust_for= holds dates as text, such as ' || %s || '. Convert the column to dates or times.'" % text -%}
case
      when {{ basket_sql._dialect('has_type', value, 'timestamp') }}
        then {{ basket_sql._text(basket_sql._dialect('first_day_of', 'week', local_day)) }}
      when {{ basket_sql._first_match(text, plain_date) }} is not null
        then {{ basket_sql._text(basket_sql._dialect('first_day_of', 'week', 'cast(left(%s, 10) as date)' % text)) }}
      when {{ basket_sql._first_match(text, any_date) }} is null then {{ text }}
      when {{ basket_sql._dialect('fail', refusal) }} then null
    end
{%- endmacro %}


{# One row per basket, with a number for its circumstances. If its lines differ, the first value as text counts. #}
{% macro _basket_circumstances(lines, columns, timezone) -%}
with labelled as (
  select basket, grp
    {%- for column in columns %},
    min({{ basket_sql._dialect('binary_order', basket_sql._circumstance(column, timezone)) }}) as {{ column }}_label
    {%- endfor %}
  from (select distinct basket, grp, {{ columns | join(', ') }} from {{ lines }} as lines) as lines
  group by basket, grp
)

select basket, grp, dense_rank() over (order by grp, {{ columns | join('_label, ') }}_label) as circumstances
from labelled
{%- endmacro %}


{# One row per basket, with its cell. Attributes and higher levels add nothing to its size. #}
{% macro _basket_cells(encoded) -%}
{%- set has_others = encoded.attributes or encoded.ancestors -%}
with sized as (
  select
    basket, grp, codes,
    {{ 'circumstances' if encoded.circumstances else 'grp' }} as circumstances,
    {{ basket_sql._dialect('list_size', 'codes') if encoded.by_size else 0 }}{{ ' - coalesce(others, 0)' if has_others and encoded.by_size }} as size
  from {{ encoded.baskets }} as baskets
  {%- if encoded.circumstances %}
  join {{ encoded.circumstances }} as numbered using (basket, grp)
  {%- endif %}
  {%- if has_others %}
  left join (
    select basket, grp, count(*) as others
    from {{ basket_sql._dialect('unnested', encoded.baskets, 'codes', 'code') }} as lines
    where code in (select code from {{ encoded.item_counts }} where not ({{ basket_sql._is_product(encoded) }}))
    group by basket, grp
  ) as not_products using (basket, grp)
  {%- endif %}
),

banded as (
  select
    *,
    {{ basket_sql._size_band('size') }} as band,
    {{ basket_sql._size_band('greatest(size - 1, 0)') }} as band_without_one
  from sized
)

select basket, grp, codes, 2 * (100 * cast(circumstances as bigint) + band) + (band - band_without_one) as cell
from banded
{%- endmacro %}


{#
  One row per itemset of this length that is needed: one whose id is in `wanted`, or a subset of one.

  `longer` holds the needed itemsets with one more item. An itemset's `anchor` is its rarest item, and
  it is the join of two siblings (see apriori.sql): itself without either of its two commonest items.
#}
{% macro _needed_itemsets(wanted, longer, itemsets, items, length) -%}
with needed as (
  select id from {{ wanted }} as wanted
  {%- if longer %}
  union all
  select {{ basket_sql._dialect('exclusive_or', 'members.id', 'items.id') }}
  from {{ basket_sql._dialect('unnested', longer, 'codes', 'code') }} as members
  join {{ items }} as items using (code)
  {%- endif %}
),

chosen as (select id, codes from {{ itemsets }} where length = {{ length }} and id in (select id from needed))

select
  chosen.id, codes, {{ basket_sql._dialect('element', 'codes', 1) }} as anchor, last_item.code as last_code,
  {{ basket_sql._dialect('exclusive_or', 'chosen.id', 'last_item.id') }} as left_id,
  {{ basket_sql._dialect('exclusive_or', 'chosen.id', 'last_but_one.id') }} as right_id
from chosen
join {{ items }} as last_item on last_item.code = {{ basket_sql._dialect('element', 'codes', length) }}
join {{ items }} as last_but_one on last_but_one.code = {{ basket_sql._dialect('element', 'codes', length - 1) }}
{%- endmacro %}


{# One row per cell and item, and one per cell for the empty set, whose id is 0. #}
{% macro _items_by_cell(baskets, items) -%}
select id, cell, counts.baskets
from (
  select code, cell, count(*) as baskets
  from {{ basket_sql._dialect('unnested', baskets, 'codes', 'code') }} as lines
  join {{ basket_sql._dialect('look_up', items, 'code') }} as wanted using (code)
  group by code, cell
) as counts
join {{ items }} as items using (code)
union all
select 0, cell, count(*) from {{ baskets }} as baskets group by cell
{%- endmacro %}


{# One row per cell and needed pair of a batch of anchors, with its bit set if longer itemsets follow. #}
{% macro _pairs_by_cell(needed_pairs, baskets, long_lines, batch, keep_bits) -%}
with pairs as (
  select id, anchor, cast({{ basket_sql._first_pair('anchor') }} + last_code as {{ batch.type }}) as pair
  from {{ needed_pairs }}
  where {{ batch.anchors }}
),

anchors_in_use as (select distinct anchor as code from pairs),

anchored_lines as (
  {{ basket_sql._anchored_lines(baskets, long_lines, batch.anchors, 'anchors_in_use', carried=', cell') }}
),

{% if keep_bits -%}
numbered_lines as (
  {{ basket_sql._dialect('number_by_anchor', 'anchored_lines', ', cell') }}
),

all_places as (
  {{ basket_sql._pairings('numbered_lines', batch, ', cell, size, place') }}
),
{%- else -%}
all_places as (
  {{ basket_sql._pairings('anchored_lines', batch, ', cell') }}
),
{%- endif %}

places as (select * from all_places join {{ basket_sql._dialect('look_up', 'pairs', 'pair') }} as needed using (pair)),

counts as (
  {%- if keep_bits %}
  select *, {{ basket_sql._dialect('count_bits', 'bits') }} as baskets
  from ({{ basket_sql._dialect('bit_sets', 'places', batch, ', cell') }}) as bit_sets
  {%- else %}
  select pair, cell, count(*) as baskets from places group by pair, cell
  {%- endif %}
)

select id, cell, baskets{{ ', bits' if keep_bits }}
from counts
join pairs using (pair)
{%- endmacro %}


{# One row per cell and needed itemset that is one item longer than those in `level`. #}
{% macro _longer_by_cell(needed, level, keep_bits) -%}
with candidates as (
  select needed.id, left_set.cell, {{ basket_sql._dialect('common_bits', 'left_set.bits', 'right_set.bits') }} as bits
  from {{ needed }} as needed
  join {{ level }} as left_set on left_set.id = left_id
  -- A left join, for the reason given in like_for_like.sql.
  left join {{ level }} as right_set on right_set.id = right_id and right_set.cell = left_set.cell
),

counted as ({{ basket_sql._dialect('computed_once', 'candidates', basket_sql._dialect('count_bits', 'bits'), 'baskets') }})

select id, cell, baskets{{ ', bits' if keep_bits }}
from counted
where baskets > 0
{%- endmacro %}


{#
  One row per itemset and stratum. `shift` is what the stratum would gain if each basket that holds the
  itemset had one product fewer: those at the edge of the next band, less those at its own.
#}
{% macro _stratum_counts(cells) -%}
select id, stratum, cast(sum(baskets) as bigint) as baskets, cast(sum(shift) as bigint) as shift
from (
  select id, {{ basket_sql._dialect('divide', 'cell', 2) }} as stratum, baskets, -mod(cell, 2) * baskets as shift
  from {{ cells }} as cells
  union all
  select id, {{ basket_sql._dialect('divide', 'cell', 2) }} - 1, 0, baskets
  from {{ cells }} as cells
  where mod(cell, 2) = 1
) as moves
group by id, stratum
{%- endmacro %}
