{# Columns whose names depend on the data or the options: bands, one-hot and extra columns, and wide tables. #}

{# The checked edges of bands, by their part of a column's name: 5 for 5.0, and 2_5 for 2.5. #}
{% macro _band_edges(option, edges, default) %}
  {% set edges = default if edges is none else edges | list if edges is iterable else [] %}
  {% set numbers = edges | select('number') | select('gt', 0) | select('lt', 1e13) | list %}
  {% if not numbers or numbers | unique | sort != edges %}
    {% do basket_sql._refuse(
      option ~ '= must be a list of rising numbers above 0, such as ' ~ default | join(', ') ~ '.'
    ) %}
  {% endif %}
  {% set named = [] %}
  {% for edge in numbers %}
    {% do named.append([(edge | int if edge == edge | int else edge) | string | replace('.', '_'), edge]) %}
  {% endfor %}
  {% do return(named) %}
{% endmacro %}


{# Each spend band's column, with its lower and upper edge in cents. #}
{% macro _spend_bands(edges) %}
  {% set bands = {} %}
  {% for name, low in [['0', 0]] + basket_sql._band_edges('bands', edges, [5, 10, 15, 20]) %}
    {% set column = 'days_over_' ~ name if loop.last else 'days_' ~ name ~ '_to_' ~ loop.nextitem[0] %}
    {% set high = none if loop.last else (loop.nextitem[1] * 100) | round | int %}
    {% do bands.update({column: [(low * 100) | round | int, high]}) %}
  {% endfor %}
  {% do return(bands) %}
{% endmacro %}


{# Each one-hot column of a consumer, and its condition. A band of age or income holds its lower edge. #}
{% macro _profile_flags(plan, data, age_bands, income_bands, categories) %}
  {% set flags = {} %}
  {% for gender in basket_sql._offer_category(plan, data, categories, 'gender') %}
    {% do flags.update({'gender_' ~ gender: 'gender = ' ~ basket_sql._literal(gender)}) %}
  {% endfor %}
  {% do flags.update({'gender_unknown': "coalesce(gender, 'unknown') = 'unknown'"}) %}
  {% for column, edges in [
    ['age', basket_sql._band_edges('age_bands', age_bands, [30, 40, 50, 60, 70])],
    ['income', basket_sql._band_edges('income_bands', income_bands, [40000, 60000, 80000, 100000])],
  ] %}
    {% do flags.update({column ~ '_under_' ~ edges[0][0]: column ~ ' < ' ~ edges[0][1]}) %}
    {% for name, low in edges %}
      {% set upper_name = '_and_over' if loop.last else '_to_' ~ loop.nextitem[0] %}
      {% set below = '' if loop.last else ' and ' ~ column ~ ' < ' ~ loop.nextitem[1] %}
      {% do flags.update({column ~ '_' ~ name ~ upper_name: column ~ ' >= ' ~ low ~ below}) %}
    {% endfor %}
    {% do flags.update({column ~ '_unknown': column ~ ' is null'}) %}
  {% endfor %}
  {% for year in basket_sql._offer_category(plan, data, categories, 'joined_year') %}
    {% do flags.update({'joined_year_' ~ year: 'extract(year from joined) = ' ~ year | int}) %}
  {% endfor %}
  {% for month in range(1, 13) %}
    {% do flags.update({'joined_month_' ~ month: 'extract(month from joined) = ' ~ month}) %}
  {% endfor %}
  {% do return(flags) %}
{% endmacro %}


{# Each one-hot column of a coupon, and its condition. #}
{% macro _portfolio_flags(plan, data, categories) %}
  {% set flags = {} %}
  {% for type in basket_sql._offer_category(plan, data, categories, 'offer_type') %}
    {% do flags.update({'type_' ~ type: 'offer_type = ' ~ basket_sql._literal(type)}) %}
  {% endfor %}
  {% for channel in basket_sql._offer_category(plan, data, categories, 'channel') %}
    {% set listed = basket_sql._literal(',' ~ channel ~ ',') %}
    {% do flags.update({'channel_' ~ channel: basket_sql._dialect('contains_text', 'channels', listed)}) %}
  {% endfor %}
  {% do return(flags) %}
{% endmacro %}


{# Each feature that the extra columns of the portfolio or profile give, and its SQL. #}
{% macro _extra_features(plan, data, table, categories) %}
  {% set features = {} %}
  {% for column, name in data.settings.extras[table].items() %}
    {% set key, feature = table ~ '.' ~ name, table ~ '_' ~ name | lower %}
    {% if key in data.settings.text_columns or key in (categories or {}) %}
      {% for value in basket_sql._offer_category(plan, data, categories, key) %}
        {% set condition = basket_sql._category_text(column) ~ ' = ' ~ basket_sql._literal(value) %}
        {% do features.update({feature ~ '_' ~ value: basket_sql._zero_or_one(condition)}) %}
      {% endfor %}
    {% else %}
      {# NaN, infinity and what overflows scikit-learn's floats are missing. #}
      {% set number = basket_sql._dialect('column_as_double', column) %}
      {% do features.update({feature: 'case when abs(%s) < 1e38 then %s end' % (number, number)}) %}
    {% endif %}
  {% endfor %}
  {% do return(features) %}
{% endmacro %}


{% macro _category_text(column) %}lower(trim({{ basket_sql._as_text(column) }})){% endmacro %}


{% macro _zero_or_one(condition) %}case when {{ condition }} then 1 else 0 end{% endmacro %}


{# One-hot columns and then extra features, to follow others in a select list. #}
{% macro _feature_columns(flags, extras) %}
  {%- for name, heading in basket_sql._headings(flags | list + extras | list).items() %},
  {{ extras[name] if name in extras else basket_sql._zero_or_one(flags[name]) }} as {{ basket_sql._quote(heading) }}
  {%- endfor %}
{%- endmacro %}


{# The column `name`, to follow offer_id in a select list, if the portfolio has names. #}
{% macro _coupon_name(data) %}{{ ', offer_name as name' if data.settings.columns.portfolio.name }}{% endmacro %}


{# The values of one category, in lower case and in order. #}
{% macro _offer_category(plan, data, categories, name) %}
  {% set sources = {
    'gender': ['gender', data.consumers, "['F', 'M']"],
    'joined_year': ['cast(extract(year from joined) as integer)', data.consumers, '[2024, 2025]'],
    'offer_type': ['offer_type', data.coupons, "['bogo', 'discount']"],
    'channel': ['channels', data.coupons, "['email', 'web']"],
  } %}
  {% for table, relation in [['portfolio', data.coupons], ['profile', data.consumers]] %}
    {% for column, own_name in data.settings.extras[table].items() %}
      {% do sources.update({table ~ '.' ~ own_name: [basket_sql._category_text(column), relation, "['a', 'b']"]}) %}
    {% endfor %}
  {% endfor %}
  {% for key in categories or {} %}
    {% do basket_sql._offer_choice('category', key, sources) %}
  {% endfor %}
  {% set expression, relation, example = sources[name] %}
  {% set values = basket_sql._offer_values(
    plan,
    (categories or {}).get(name),
    'select distinct ' ~ expression ~ ' from ' ~ relation ~ ' as listed',
    "categories={'" ~ name ~ "': " ~ example ~ '}'
  ) | reject('none') | map('string') | map('trim') | map('lower') | list %}
  {% if name == 'channel' %}
    {% set values = (values | join(',') | replace(' ', '')).split(',') %}
  {% endif %}
  {% do return(values | select | unique | sort) %}
{% endmacro %}


{# The values that become columns: those given or, where the plan can look, those in the data. #}
{% macro _offer_values(plan, given, select, argument) %}
  {% if given is not none %}
    {% do return([given] if given is string else given | list) %}
  {% endif %}
  {% set rows = basket_sql._fetch(plan, select) %}
  {% if rows is none %}
    {% do basket_sql._refuse(
      'A macro cannot look at the data to name its columns. Spell them out, as in ' ~ argument ~ '.'
    ) %}
  {% endif %}
  {% do return(rows | map('first') | list) %}
{% endmacro %}


{# The ids of the coupons that get columns of their own. #}
{% macro _wide_coupons(plan, data, wide, coupons) %}
  {% if not wide %}
    {% if coupons is not none %}
      {% do basket_sql._refuse('coupons= picks the columns of a wide table. Set wide=True too.') %}
    {% endif %}
    {% do return([]) %}
  {% endif %}
  {% set select = 'select id_text from ' ~ data.coupons ~ ' as coupons order by offer' %}
  {% set known = (basket_sql._fetch(plan, select) or []) | map('first') | list %}
  {% set ids = [] %}
  {% for coupon in basket_sql._offer_values(plan, coupons, select, "coupons=['bogo_5', 'save_4']") %}
    {% do ids.append(basket_sql._given_id_text(coupon)) %}
    {% do basket_sql._offer_choice('coupon', ids[-1], known or ids) %}
  {% endfor %}
  {% do return(ids) %}
{% endmacro %}


{# One row per consumer, with one column per coupon. `used` is never null. #}
{% macro _column_per_coupon(data, pairs, column, ids) -%}
select
  consumers.consumer_id
  {%- for id, heading in basket_sql._headings(ids, ['consumer_id']).items() %},
  {% if column == 'used' -%}
  count(case when used and coupons.id_text = {{ basket_sql._literal(id) }} then 1 end) > 0
  {%- else -%}
  max(case when coupons.id_text = {{ basket_sql._literal(id) }} then {{ column }} end)
  {%- endif %} as {{ basket_sql._quote(heading) }}
  {%- endfor %}
from {{ data.consumers }} as consumers
left join {{ pairs }} as pairs on pairs.consumer = consumers.consumer
left join {{ data.coupons }} as coupons on coupons.offer = pairs.offer
group by consumers.consumer, consumers.consumer_id
order by consumers.consumer
{% endmacro %}
