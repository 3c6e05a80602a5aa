{# The options that every offer table takes, checked. `options` has them all; none stands for the default. #}
{% macro _offer_settings(options) %}
  {% set unit = options.time_unit or ('timestamp' if options.timezone else 'hours') %}
  {% set settings = dict(
    options,
    columns=basket_sql._offer_columns(options.columns or {}),
    events=basket_sql._offer_event_names(options.events or {}),
    extras=basket_sql._extra_columns(options.extra_columns or []),
    text_columns=options.get('text_columns', []),
    time_unit=unit,
    unit_is_assumed=unit == 'hours' and not options.time_unit,
    dated=unit == 'timestamp',
    unknown_age=118 if options.unknown_age is none else options.unknown_age,
    refunds='net' if options.refunds is none else options.refunds
  ) %}
  {% do basket_sql._offer_choice('refunds', settings.refunds, ['net', 'ignore']) %}
  {% do basket_sql._offer_choice('time_unit', unit, ['hours', 'days', 'minutes', 'seconds', 'timestamp']) %}
  {% if not basket_sql._is_plain_number(settings.unknown_age) %}
    {% do basket_sql._refuse('unknown_age must be a number, such as 118.') %}
  {% elif settings.timezone and not settings.dated %}
    {% do basket_sql._refuse('timezone= needs timestamps, but this log is in ' ~ unit ~ '. Leave it out.') %}
  {% endif %}
  {% do return(settings) %}
{% endmacro %}


{# For each role that the column `value` can hold, its keys there. #}
{% macro _offer_nested_keys() %}
  {% do return({'offer_id': ['offer id', 'offer_id'], 'amount': ['amount']}) %}
{% endmacro %}


{#
  For each table, the column that plays each role: by default, the one in the Starbucks files.
  A key of the mapping is a role, for each table that has it, or table.role, for one.
#}
{% macro _offer_columns(mapping) %}
  {% if mapping is not mapping %}
    {% do basket_sql._refuse("columns must map roles to column names, as in {'consumer_id': 'customer'}.") %}
  {% endif %}
  {% set tables = {
    'portfolio': {
      'offer_id': 'id', 'name': none, 'offer_type': 'offer_type', 'channels': 'channels',
      'reward': 'reward', 'difficulty': 'difficulty', 'duration': 'duration',
    },
    'profile': {
      'consumer_id': 'id', 'gender': 'gender', 'age': 'age', 'income': 'income',
      'joined': 'became_member_on',
    },
    'transcript': {
      'consumer_id': 'person', 'event': 'event', 'time': 'time',
      'offer_id': none, 'amount': none, 'value': 'value',
    },
  } %}
  {% set roles, qualified = [], [] %}
  {% for table, columns in tables.items() %}
    {% for role, default in columns.items() | list %}
      {% do roles.append(role) %}
      {% do qualified.append(table ~ '.' ~ role) %}
      {% do columns.update({role: mapping.get(table ~ '.' ~ role, mapping.get(role, default))}) %}
    {% endfor %}
  {% endfor %}
  {% for key in mapping if key not in qualified %}
    {% do basket_sql._offer_choice('column role', key, roles | unique | list) %}
  {% endfor %}
  {% do return(tables) %}
{% endmacro %}


{# For the portfolio and the profile, each extra column's name in the work table, and its own. #}
{% macro _extra_columns(names) %}
  {% set extras = {'portfolio': {}, 'profile': {}} %}
  {% for name in ([names] if names is string else names) %}
    {% set table = (name | string).split('.')[0] %}
    {% if table not in extras or table == name %}
      {% do basket_sql._refuse("Name each of extra_columns with its table, as in ['profile.region'].") %}
    {% endif %}
    {% do extras[table].update({table ~ '_' ~ loop.index: name[(table | length) + 1:]}) %}
  {% endfor %}
  {% do return(extras) %}
{% endmacro %}


{# For each kind of event, its names in the log: lower case, with spaces for underscores. #}
{% macro _offer_event_names(mapping) %}
  {% if mapping is not mapping %}
    {% do basket_sql._refuse(
      "events must map kinds of event to their names in the log, as in {'received': 'sent'}."
    ) %}
  {% endif %}
  {% set names = {
    'transaction': ['transaction'],
    'received': ['offer received', 'received'],
    'viewed': ['offer viewed', 'viewed'],
    'completed': ['offer completed', 'completed'],
  } %}
  {% for kind, given in mapping.items() %}
    {% do basket_sql._offer_choice('kind of event', kind, names) %}
    {% do names.update({kind: []}) %}
    {% for name in ([given] if given is string or given is number else given or []) if name != '' %}
      {% do names[kind].append(name | string | replace('_', ' ') | trim | lower) %}
    {% endfor %}
  {% endfor %}
  {% do return(names) %}
{% endmacro %}


{% macro _offer_choice(what, value, choices) %}
  {% if value not in choices | list %}
    {% do basket_sql._refuse(
      'There is no ' ~ what ~ " '" ~ value ~ "'. Choose from " ~ choices | join(', ') ~ '.'
    ) %}
  {% endif %}
{% endmacro %}


{# Not text, infinity or NaN. #}
{% macro _is_plain_number(value) %}
  {% do return(value is number and value is not boolean and value | abs < 1e300) %}
{% endmacro %}
