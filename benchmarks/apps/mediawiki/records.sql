select 'page ' || case page_namespace when 0 then '' when 1 then 'Talk:' else page_namespace || ':' end
    || replace(page_title, '_', ' '),
  cast(old_text as text) as text, rev_minor_edit as minor,
  (select cast(comment_text as text) from revision_comment_temp join comment on comment_id = revcomment_comment_id
    where revcomment_rev = rev_id and rev_id > 65) as summary,
  (select group_concat(rule, ', ') from (select pr_type || '=' || pr_level as rule from page_restrictions
    where pr_page = page_id order by 1)) as protection
from page join revision on rev_id = page_latest join slots on slot_revision_id = rev_id
  join content on content_id = slot_content_id join text on 'tt:' || old_id = cast(content_address as text);

select 'user ' || user_name, cast(user_real_name as text) as real_name,
  (select group_concat(ug_group, ', ') from (select ug_group from user_groups where ug_user = user_id order by 1))
    as groups,
  (select case ipb_expiry when 'infinity' then 'for ever' else
      round(julianday(substr(ipb_expiry, 1, 4) || '-' || substr(ipb_expiry, 5, 2) || '-' || substr(ipb_expiry, 7, 2))
      - julianday(date('now'))) || ' days' end
    from ipblocks where ipb_user = user_id) as blocked,
  (select cast(comment_text as text) from ipblocks join comment on comment_id = ipb_reason_id
    where ipb_user = user_id) as block_reason,
  (select ipb_create_account from ipblocks where ipb_user = user_id) as may_not_create_accounts
from user;

select 'preference ' || up_property, cast(up_value as text) as value from user_properties
where up_property in ('skin', 'language', 'nickname', 'gender', 'date', 'rcdays', 'rclimit', 'minordefault',
  'hideminor', 'forceeditsummary', 'previewonfirst', 'editfont', 'fancysig', 'watchdefault');

select 'watched ' || replace(wl_title, '_', ' ') from watchlist where wl_namespace = 0 and wl_user = 1
