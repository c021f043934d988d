select 'page ' || p.slug, p.title, p.live, p.locked, p.show_in_menus, p.seo_title, p.search_description,
  p.go_live_at, p.expire_at, p.live and p.has_unpublished_changes as has_draft,
  (select slug from wagtailcore_page where path = substr(p.path, 1, length(p.path) - 4)) as parent,
  r.course, r.minutes, r.vegan, r.tested_on, r.method,
  (select name from recipes_supplier where id = r.supplier_id) as supplier,
  (select group_concat(name, ', ') from (select t.name from recipes_recipetag x join taggit_tag t on t.id = x.tag_id
    where x.content_object_id = p.id order by 1)) as tags,
  (select count(*) from wagtailcore_pageviewrestriction where page_id = p.id) as private,
  (select count(*) from wagtailcore_comment where page_id = p.id) as comments
from wagtailcore_page p left join recipes_recipepage r on r.page_ptr_id = p.id;

select 'supplier ' || name, phone from recipes_supplier;

select 'redirect ' || old_path, is_permanent as permanent, site_id as site, redirect_link as link,
  (select slug from wagtailcore_page where id = redirect_page_id) as page
from wagtailredirects_redirect where not automatically_created;

select 'user ' || username, email, first_name, last_name, is_superuser as administrator, is_active as active,
  (select group_concat(name, ', ') from (select g.name from auth_user_groups x join auth_group g on g.id = x.group_id
    where x.user_id = u.id order by 1)) as roles
from auth_user u;

select 'group ' || name, (select count(*) from auth_group_permissions where group_id = g.id) as permissions
from auth_group g;

select 'collection ' || name from wagtailcore_collection;

select 'site ' || hostname, port, site_name, root_page_id from wagtailcore_site
