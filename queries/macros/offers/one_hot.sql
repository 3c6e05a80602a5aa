{# A row a consumer: age, income and tenure, and one-hot columns for the profile. #}
{% macro profile_features(portfolio, profile, transcript, age_bands=none, income_bands=none, categories=none) %}
  {% set plan = basket_sql._new_plan() %}
  {% set select = basket_sql._plan_profile_features(plan, portfolio, profile, transcript, age_bands, income_bands, categories, **kwargs) %}
  {{ basket_sql._chain(plan, select) }}
{% endmacro %}


{% macro _plan_profile_features(plan, portfolio, profile, transcript, age_bands=none, income_bands=none, categories=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._profile_features(plan, data, age_bands, income_bands, categories)) %}
{% endmacro %}


{# A row a coupon: its terms, and one-hot columns for its type and channels. #}
{% macro portfolio_features(portfolio, profile, transcript, categories=none) %}
  {% set plan = basket_sql._new_plan() %}
  {% set select = basket_sql._plan_portfolio_features(plan, portfolio, profile, transcript, categories, **kwargs) %}
  {{ basket_sql._chain(plan, select) }}
{% endmacro %}


{% macro _plan_portfolio_features(plan, portfolio, profile, transcript, categories=none) %}
  {% set data = basket_sql._offer_data(plan, portfolio, profile, transcript, kwargs) %}
  {% do return(basket_sql._portfolio_features(plan, data, categories)) %}
{% endmacro %}


{% macro _profile_features(plan, data, age_bands=none, income_bands=none, categories=none) %}
select
  consumers.consumer_id,
  {{ basket_sql._named_columns(basket_sql._profile_columns(plan, data, age_bands, income_bands, categories)) }}
from {{ data.consumers }} as consumers
cross join ({{ basket_sql._tenure_day(data) }}) as tenure
where {{ data.lists_are_sound }}
order by consumers.consumer
{% endmacro %}


{% macro _portfolio_features(plan, data, categories=none) %}
select
  coupons.offer_id,
  {{ basket_sql._named_columns(basket_sql._portfolio_columns(plan, data, categories)) }}
from {{ data.coupons }} as coupons
where {{ data.lists_are_sound }}
order by coupons.offer
{% endmacro %}


{# One row: the day that tenure is counted to. #}
{% macro _tenure_day(data) -%}
  {%- if data.settings.dated %}
  select first_day as day from {{ data.period }}
  {%- else %}
  select {{ basket_sql._day_of_date('max(joined)') }} as day from {{ data.all_consumers }}
  {%- endif %}
{% endmacro %}


{# Each column's name and its expression over `consumers` and `tenure`. #}
{% macro _profile_columns(plan, data, age_bands, income_bands, categories) %}
  {% set columns = {
    'complete_profile': 'consumers.complete_profile',
    'age': 'consumers.age',
    'income': 'consumers.income',
    'tenure_days': 'tenure.day - ' ~ basket_sql._day_of_date('consumers.joined'),
  } %}
  {% set flags = {} %}
  {% for gender in basket_sql._offer_category(plan, data, categories, 'gender') %}
    {% do flags.update({'gender_' ~ gender: 'consumers.gender = ' ~ basket_sql._literal(gender)}) %}
  {% endfor %}
  {% do flags.update({'gender_unknown': "coalesce(consumers.gender, 'unknown') = 'unknown'"}) %}
  {% do flags.update(basket_sql._band_flags('age', age_bands, [30, 40, 50, 60, 70])) %}
  {% do flags.update(basket_sql._band_flags('income', income_bands, [40000, 60000, 80000, 100000])) %}
  {% for year in basket_sql._offer_category(plan, data, categories, 'joined_year') %}
    {% do flags.update({'joined_year_' ~ year: 'extract(year from consumers.joined) = ' ~ year | int}) %}
  {% endfor %}
  {% for month in range(1, 13) %}
    {% do flags.update({'joined_month_' ~ month: 'extract(month from consumers.joined) = ' ~ month}) %}
  {% endfor %}
  {% do columns.update(basket_sql._one_hot(flags)) %}
  {% do return(columns) %}
{% endmacro %}


{# Each column's name and its expression over `coupons`. #}
{% macro _portfolio_columns(plan, data, categories) %}
  {% set columns = {
    'reward': 'coupons.reward', 'difficulty': 'coupons.difficulty', 'duration': 'coupons.duration',
  } %}
  {% set flags = {} %}
  {% for type in basket_sql._offer_category(plan, data, categories, 'offer_type') %}
    {% do flags.update({'type_' ~ type: 'coupons.offer_type = ' ~ basket_sql._literal(type)}) %}
  {% endfor %}
  {% for channel in basket_sql._offer_category(plan, data, categories, 'channel') %}
    {% set listed = basket_sql._literal(',' ~ channel ~ ',') %}
    {% do flags.update({'channel_' ~ channel: 'position(' ~ listed ~ ' in coupons.channels) > 0'}) %}
  {% endfor %}
  {% do columns.update(basket_sql._one_hot(flags)) %}
  {% do return(columns) %}
{% endmacro %}


{# The values of one category, in lower case and in order. #}
{% macro _offer_category(plan, data, categories, name) %}
  {% set sources = {
    'gender': ['gender', data.consumers, "['F', 'M']"],
    'joined_year': ['cast(extract(year from joined) as integer)', data.consumers, '[2024, 2025]'],
    'offer_type': ['offer_type', data.coupons, "['bogo', 'discount']"],
    'channel': ['channels', data.coupons, "['email', 'web']"],
  } %}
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


{# A band of age or income holds its lower edge. #}
{% macro _band_flags(column, edges, default) %}
  {% set edges = basket_sql._offer_edges(column ~ '_bands', edges, default) %}
  {% set value = 'consumers.' ~ column %}
  {% set flags = {column ~ '_under_' ~ basket_sql._edge_name(edges[0]): value ~ ' < ' ~ edges[0]} %}
  {% for low in edges %}
    {% set name = column ~ '_' ~ basket_sql._edge_name(low) %}
    {% if loop.last %}
      {% do flags.update({name ~ '_and_over': value ~ ' >= ' ~ low}) %}
    {% else %}
      {% do flags.update({
        name ~ '_to_' ~ basket_sql._edge_name(loop.nextitem):
          value ~ ' >= ' ~ low ~ ' and ' ~ value ~ ' < ' ~ loop.nextitem
      }) %}
    {% endif %}
  {% endfor %}
  {% do flags.update({column ~ '_unknown': value ~ ' is null'}) %}
  {% do return(flags) %}
{% endmacro %}


{% macro _one_hot(flags) %}
  {% set columns = {} %}
  {% for name, condition in flags.items() %}
    {% do columns.update({name: 'case when ' ~ condition ~ ' then 1 else 0 end'}) %}
  {% endfor %}
  {% do return(columns) %}
{% endmacro %}


{% macro _named_columns(columns) %}
  {%- for name, heading in basket_sql._headings(columns).items() %}
  {{ columns[name] }} as {{ basket_sql._quote(heading) }}{{ ',' if not loop.last }}
  {%- endfor %}
{% endmacro %}
