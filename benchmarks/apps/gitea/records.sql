select 'user ' || name, email, full_name, website, location, description, is_admin, is_restricted,
  prohibit_login, not is_active and type = 0 as inactive, type as is_organization, visibility,
  keep_email_private, keep_activity_private, num_following
from user;

select 'repository ' || owner_name || '/' || name, description, website, is_private, is_archived, is_template,
  num_stars as stars, num_watches as watchers, default_branch,
  (select group_concat(name, ', ') from (select t.name from repo_topic x join topic t on t.id = x.topic_id
    where x.repo_id = r.id order by 1)) as topics,
  (select group_concat(type) from (select type from repo_unit where repo_id = r.id order by 1)) as units
from repository r;

select 'collaborator ' || u.name || ' of ' || r.name, c.mode
from collaboration c join user u on u.id = c.user_id join repository r on r.id = c.repo_id;

select 'issue ' || r.name || '#' || i."index", i.name as title, i.content as body, i.is_closed as closed,
  i.is_locked as locked, date(nullif(i.deadline_unix, 0), 'unixepoch', 'localtime') as due,
  (select name from milestone where id = i.milestone_id) as milestone,
  (select count(*) from issue_pin where issue_id = i.id) as pinned,
  (select group_concat(label_id, ', ') from (select label_id from issue_label where issue_id = i.id order by 1))
    as labels,
  (select group_concat(name, ', ') from (select u.name from issue_assignees x join user u on u.id = x.assignee_id
    where x.issue_id = i.id order by 1)) as assignees,
  (select group_concat(content, ' | ') from comment where issue_id = i.id and type = 0) as comments,
  (select group_concat(type, ', ') from reaction where issue_id = i.id) as reactions
from issue i join repository r on r.id = i.repo_id;

select 'label ' || id, name, color, description, exclusive, archived_unix > 0 as archived from label;

select 'milestone ' || name, content as description, is_closed as closed,
  case when deadline_unix between 1 and 1e10 then date(deadline_unix, 'unixepoch', 'localtime') end as due
from milestone;

select 'release ' || tag_name, title, note, is_draft as draft, is_prerelease as prerelease from "release";

select 'project ' || title, description from project
