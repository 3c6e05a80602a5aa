{# The user's three tables, under our column names and in our types. #}

{# A row an offer, numbered in the order of the ids. #}
{% macro _read_portfolio(portfolio, settings) -%}
{% set columns = settings.columns.portfolio %}
{% set channels = basket_sql._offer_label(columns.channels) %}
with listed as (
  select distinct
    {{ basket_sql._quote(columns.offer_id) }} as offer_id,
    {{ basket_sql._id_text(basket_sql._quote(columns.offer_id)) }} as id_text,
    {{ basket_sql._offer_label(columns.offer_type) }} as offer_type,
    {# A list, or text such as "['web', 'email']" or "web; email", becomes ",web,email,". #}
    ',' || translate({{ channels }}, {{ basket_sql._literal(';|[]{}"\' ') }}, ',,') || ',' as channels,
    {{ basket_sql._offer_number(columns.reward) }} as reward,
    {{ basket_sql._offer_number(columns.difficulty) }} as difficulty,
    {{ basket_sql._offer_number(columns.duration) }} as duration
  from {{ portfolio }} as portfolio
  where {{ basket_sql._known_id(basket_sql._quote(columns.offer_id)) }} is not null
)

select
  cast(row_number() over (order by {{ basket_sql._id_order('id_text') }}) as integer) as offer,
  listed.*,
  coalesce(offer_type, '') <> 'informational' as is_coupon
from listed
{% endmacro %}


{# A row a consumer, numbered in the order of the ids. #}
{% macro _read_profile(profile, settings) -%}
{% set columns = settings.columns.profile %}
with listed as (
  select distinct
    {{ basket_sql._quote(columns.consumer_id) }} as consumer_id,
    {{ basket_sql._id_text(basket_sql._quote(columns.consumer_id)) }} as id_text,
    {{ basket_sql._offer_label(columns.gender) }} as gender,
    nullif({{ basket_sql._offer_number(columns.age) }}, {{ basket_sql._literal(settings.unknown_age) }}) as age,
    {{ basket_sql._offer_number(columns.income) }} as income,
    {{ basket_sql._joined_digits(settings) }} as joined_digits
  from {{ profile }} as profile
  where {{ basket_sql._known_id(basket_sql._quote(columns.consumer_id)) }} is not null
),

typed as (
  select
    consumer_id,
    id_text,
    gender,
    age,
    income,
    {{ basket_sql._date_of_digits('joined_digits', 'substr(joined_digits, 7, 2)') }} as joined
  from listed
)

select
  cast(row_number() over (order by {{ basket_sql._id_order('id_text') }}) as integer) as consumer,
  typed.*,
  true
  {%- for role in ['gender', 'age', 'income', 'joined'] if columns[role] %}
    and {{ role }} is not null
  {%- endfor %} as complete_profile
from typed
{% endmacro %}


{# A date, a timestamp and 20170212 all begin with the same eight digits. #}
{% macro _joined_digits(settings) -%}
  {%- set column = settings.columns.profile.joined -%}
  replace(nullif(trim({{ basket_sql._as_text(basket_sql._quote(column)) if column else basket_sql._text('null') }}), ''), '-', '')
{%- endmacro %}


{% macro _date_of_digits(digits, day) -%}
  make_date(
    cast(substr({{ digits }}, 1, 4) as integer), cast(substr({{ digits }}, 5, 2) as integer), cast({{ day }} as integer)
  )
{%- endmacro %}


{#
  A row a line of the log. `event` is the code of its kind's initial, and `fault` a number for why
  the line is not used: as text, the two would double the log. `odd_value` is what stood there.
#}
{% macro _read_transcript(transcript, settings, offers, consumers, is_checked) -%}
{% set fault = basket_sql._log_faults().index %}
{% set columns = settings.columns.transcript %}
{% set time = basket_sql._quote(columns.time) %}
{# Where no check follows, text that is no number must stop the query. #}
{% set amount = basket_sql._transcript_field(
  columns, 'amount', basket_sql._try_double if is_checked and not columns.amount else basket_sql._column_as_double
) %}
{# What is cut out of a nested column of text is text already. #}
{% set spell = basket_sql._as_text if columns.offer_id or columns.value is mapping else basket_sql._text %}
with named as (
  select
    {{ basket_sql._as_text(basket_sql._quote(columns.consumer_id)) }} as consumer_key,
    {{ basket_sql._transcript_field(columns, 'offer_id', spell) }} as offer_key,
    {{ amount }} as amount,
    case when not coalesce(abs({{ amount }}) < 1e13, false)
      then {{ basket_sql._transcript_field(columns, 'amount', basket_sql._text) }}
    end as odd_amount,
    {{ basket_sql._text(basket_sql._quote(columns.event)) }} as event_name,
    {{ time }} as logged_at,
    {{ basket_sql._moment(settings, time) }} as moment
  from {{ transcript }} as transcript
),

classed as (
  select
    named.*,
    {{ basket_sql._day_of(settings, 'moment') }} as day,
    case
      {#- Names as listed come first, because tidying every name is slow. #}
      {%- for name in ['event_name', "lower(trim(replace(event_name, '_', ' ')))"] %}
      {%- for kind, names in settings.events.items() %}
      {%- for listed in names %}
      when {{ name }} = {{ basket_sql._literal(listed) }} then ascii('{{ kind }}')
      {%- endfor %}
      {%- endfor %}
      {%- endfor %}
    end as event
  from named
)

select
  consumers.consumer,
  offers.offer,
  cast(event as smallint) as event,
  logged_at,
  moment,
  day,
  case when odd_amount is null then {{ basket_sql._cents('amount') }} end as cents,
  case when event is null then event_name else odd_amount end as odd_value,
  cast(case
    when event is null then {{ fault('unknown_event') }}
    when moment is null then {{ fault('no_time') }}
    when consumers.consumer is null then {{ fault('unknown_consumer') }}
    when event <> ascii('transaction') and offers.offer is null then {{ fault('unknown_offer') }}
    when event = ascii('transaction') and (amount is null or odd_amount is not null) then {{ fault('no_amount') }}
    {%- if settings.complete_only %}
    when not consumers.complete_profile then {{ fault('incomplete_profile') }}
    {%- endif %}
    {%- for option, beyond in [('start', '<'), ('end', '>')] if settings[option] is not none %}
    when day {{ beyond }} {{ basket_sql._period_day(settings, option) }} then {{ fault('outside_period') }}
    {%- endfor %}
  end as smallint) as fault
from classed
left join ({{ basket_sql._id_spellings(consumers) }}) as consumers
  on consumers.spelling = classed.consumer_key
left join ({{ basket_sql._id_spellings(offers) }}) as offers
  on offers.spelling = classed.offer_key
{% endmacro %}


{# Why a line of the log may go unused. Its `fault` is a place in this list. #}
{% macro _log_faults() %}
  {% do return([
    'unknown_event', 'no_time', 'unknown_consumer', 'unknown_offer', 'no_amount',
    'incomplete_profile', 'outside_period',
  ]) %}
{% endmacro %}


{#
  A column of a flat log, or else the first of the role's keys in the nested column. That may be a
  struct, JSON or a printed Python dict; {column: fields} names a struct's fields, which is faster.
#}
{% macro _transcript_field(columns, role, cast) %}
  {% set keys = basket_sql._offer_nested_keys()[role] %}
  {% set found = [] %}
  {% if columns[role] %}
    {% do found.append(cast(basket_sql._quote(columns[role]))) %}
  {% elif columns.value is mapping %}
    {% for column, fields in columns.value.items() %}
      {% for field in fields if field | trim | lower in keys %}
        {% do found.append(cast('transcript.' ~ basket_sql._quote(column) ~ '.' ~ basket_sql._quote(field))) %}
      {% endfor %}
    {% endfor %}
  {% elif columns.value %}
    {% set text = basket_sql._dialect('keyed_text', basket_sql._quote(columns.value)) %}
    {% for key in keys %}
      {% set value = basket_sql._first_group(text, '(?i)' ~ key ~ '[\\\\\'"]* *: *[\\\\\'"]*([^\\\\\'",}]*)') %}
      {% do found.append(cast('nullif(nullif(' ~ value ~ ", 'null'), 'None')")) %}
    {% endfor %}
  {% endif %}
  {% do return('coalesce(' ~ found | join(', ') ~ ')' if found else cast('null')) %}
{% endmacro %}


{# An id's one spelling. A data frame's column with gaps turns 7 into 7.0, and writes that to its files. #}
{% macro _id_text(id) -%}
  coalesce({{ basket_sql._first_group(basket_sql._text(id), '^(-?[0-9]+)[.]0$') }}, {{ basket_sql._as_text(id) }})
{%- endmacro %}


{# The same, for an id that is given as an argument. #}
{% macro _given_id_text(id) %}
  {% set text = id | string %}
  {% do return(text[:-2] if text.endswith('.0') and text[:-2].lstrip('-').isdigit() else text) %}
{% endmacro %}


{# Listing both spellings of a whole number is faster than tidying every line of the log. #}
{% macro _id_spellings(relation) %}
  select listed.*, id_text as spelling from {{ relation }} as listed
  union all
  select listed.*, id_text || '.0' from {{ relation }} as listed
  where {{ basket_sql._first_match('id_text', '^-?[0-9]+$') }} is not null
{% endmacro %}


{% macro _is_whole_number(id) %}
  {% do return(basket_sql._first_group(basket_sql._text(id), '^([0-9]{1,18})([.]0)?$') ~ ' is not null') %}
{% endmacro %}


{# Ids of any type get one order on every engine, in which 9 comes before 10. #}
{% macro _id_order(id) %}
  {% set text = basket_sql._text(id) %}
  case when {{ basket_sql._is_whole_number(id) }} then length({{ text }}) else 1000 end,
  {{ basket_sql._dialect('binary_order', text) }}
{% endmacro %}


{% macro _offer_label(column) %}
  {% set text = basket_sql._text(basket_sql._quote(column) if column else 'null') %}
  {% do return('nullif(lower(trim(' ~ text ~ ")), '')") %}
{% endmacro %}


{% macro _offer_number(column) %}
  {% do return(basket_sql._number_or_null(basket_sql._quote(column) if column else 'null')) %}
{% endmacro %}


{% macro _number_or_null(value) %}
  {% do return('nullif(' ~ basket_sql._dialect('column_as_double', value) ~ ', ' ~ basket_sql._double("'NaN'") ~ ')') %}
{% endmacro %}


{# Money is summed in whole cents, so that sums are exact. #}
{% macro _cents(amount) %}
  {% do return('cast(floor(' ~ amount ~ ' * 100 + 0.5) as bigint)') %}
{% endmacro %}
