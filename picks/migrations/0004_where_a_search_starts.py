from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("picks", "0003_related_marks_and_insights")]

    operations = [
        migrations.AddField(
            model_name="story",
            name="last_comment",
            field=models.BigIntegerField(default=0, help_text="Its row, where a search starts."),
        ),
        migrations.RunSQL(
            "UPDATE picks_story SET last_comment = COALESCE((SELECT MAX(id + 0) FROM crawling_comment "
            "WHERE crawling_comment.article_id = picks_story.article_id), 0)",
            migrations.RunSQL.noop,
        ),
    ]
