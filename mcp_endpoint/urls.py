from django.urls import re_path

from mcp_endpoint.transport.views import endpoint

urlpatterns = [re_path(r"^mcp/?$", endpoint, name="mcp")]
