"""What the rota's page and card need."""

from django import template

from attendance.scheduling.editing import name_of_plan_key
from attendance.wording import plan_name

register = template.Library()
register.filter("plan_name", plan_name)
register.filter("shift_name", name_of_plan_key)
