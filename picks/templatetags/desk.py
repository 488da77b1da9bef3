from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def posts_to(name: str, *args: object) -> str:
    """The attributes that send a button's form to a view, with htmx or without."""
    return format_html('formaction="{0}" hx-post="{0}"', reverse(name, args=args))
