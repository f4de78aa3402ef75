from django.urls import path

from jobs import webhook

urlpatterns = [path("webhooks/sume", webhook.receive, name="sume-webhook")]
