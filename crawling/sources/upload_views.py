from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from crawling import uploads
from crawling.models import Upload
from crawling.sources.forms import ColumnsForm, UploadForm
from crawling.sources.views import for_admins, form_page
from crawling.spellings import DateOrder


@form_page
@for_admins
def new_upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None, label_suffix="")
    if form.is_valid():
        return redirect("upload", uploads.receive(**form.cleaned_data).pk)
    form.fields["exports"].widget.attrs |= {
        "data-most-bytes": uploads.MAX_UPLOAD_BYTES,
        "data-too-large": uploads.TOO_LARGE,
    }
    return render(request, "sources/new_upload.html", {"form": form})


@form_page
@for_admins
def upload_page(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=upload_id)
    question = upload.question or {}
    form = ColumnsForm(request.POST or None, question) if "header" in question else None
    if form and form.is_valid():
        uploads.answer(upload, columns=form.cleaned_data)
    elif request.POST.get("dates") in (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST):
        uploads.answer(upload, date_order=request.POST["dates"])
    else:
        context = {
            "upload": upload,
            "form": form,
            "lacks_a_worker": uploads.import_upload.lacks_a_worker(upload.pk),
            "is_set_aside": uploads.import_upload.is_set_aside(upload.pk),
        }
        return render(request, "sources/upload.html", context)
    return redirect("upload", upload.pk)
