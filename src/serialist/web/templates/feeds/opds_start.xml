{% extends "feeds/opds_base.xml" %}
{% block entries %}
  {% for name, (heading, summary) in shelves.items() %}
  <entry>
    <id>{{ root }}/opds/{{ name }}</id>
    <title>{{ heading }}</title>
    <updated>{{ updated|iso }}</updated>
    <content type="text">{{ summary }}</content>
    <link rel="subsection" href="{{ root }}/opds/{{ name }}" type="{{ acquisition }}"/>
  </entry>
  {% endfor %}
{% endblock %}
