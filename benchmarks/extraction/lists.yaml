# Lists on real pages, model-labelled before extraction was run on them.
# A number names a page of TeamHG-Memex/autopager; a site names a page saved by reworkd/bananalyzer.
# `items` selects the rows. A field, written as on the command line, has "SELECTOR [@ATTRIBUTE] [~ PATTERN]":
# the first match in its row, or the row itself. A field with no selector is one that the page lacks.
1:
  items: ol.messageList > li.level-hover
  fields: {author: h3 a.username, date=When it was posted: .DateTime, message=The text of the post: blockquote.messageText, email: }
6:
  items: .product-wrapper
  fields: {name: a.product-image-link, link: a.product-image-link @href, sku=The product code: '.grid-product-code ~ : (.*)', price: .grid-product-price span, case_quantity:integer: .grid-case-info, image: img @src, brand: }
14:
  items: .post-row > article
  fields: {title: h2, url: h2 a @href, published: .date, summary: .entry, author: }
17:
  aside: true
  items: ul.products-grid > li.item
  fields: {product=The name of the product: h3, link: h3 a @href, image_url: a.product-image img @src, rating: }
29:
  items: ul.DataList > li.Item
  fields: {title: .Title a, link: .Title a @href, views:integer: .StatBox .StatsNumber, category: a.Category, date=The date of the last comment: .LastCommentDate, price: }
33:
  items: ul.raws > li.gradient-light
  fields: {headline: h3, link: h3 a @href, category: .hpBoxCat, date: }
52:
  aside: true
  items: li.dbk-productlist-thumbnail
  fields: {name=The product's name: h3, brand: h2, price: .dbk-price, link: h3 a @href, sku: }
54:
  items: .restaurantReviews > .restaurantReview
  fields: {reviewer=Who wrote the review: .memberProfile_name, date: .memberProfile_date, phone: }
57:
  items: .a-section.review
  fields: {title: a.review-title, author: a.author, rating=Stars out of 5: .a-icon-alt, review=The text of the review: .review-text, price: }
61:
  aside: true
  items: ol.threads > li.threadbit
  fields: {title: a.title, link: a.title @href, started_by=Who started the thread: .author a.username, replies:integer: .threadstats li, views:integer: .threadstats li:nth-child(2), category: }
70:
  items: li.forumbit_post
  fields: {forum=Its name: h2, url: h2 a @href, description: .forumdescription, last_post_date: .lastpostdate, email: }
73:
  items: .span8 > article
  fields: {title: h1, link: h1 a @href, category: li.entry-category, date: time, excerpt: 'article > p', image: .thumb-wrap img @src, price: }
76:
  aside: true
  items: article.post
  fields: {title: h1, url: h1 a @href, posted_on: time, author: .author, comments:integer: }
78:
  items: tr.threadbit
  fields: {title: a.title, link: a.title @href, replies:integer: .threadreplies, views:integer: .threadviews, starter=Who started the thread: .author a, rating: }
89:
  items: tr:has(> td:nth-child(6)):has(> td.trow1, > td.trow2)
  fields: {forum=The forum's name: strong a, link: strong a @href, threads:integer: td:nth-child(4), posts:integer: td:nth-child(5), views:integer: }
93:
  items: .listing-wrapper > .blocks
  fields: {name: .bl-text strong, price=The current price: .theprice, old_price: .oldprice, link: .bl-text strong a @href, phone: }
112:
  items: .BlogPostContent
  fields: {title: h3, link: h3 a @href, teaser: p, date: }
114:
  aside: true
  items: li.event-grid
  fields: {event=The event's name: .event-grid-name, date: .dates, venue: .event-grid-venue, neighborhood: .event-grid-neighborhood, link: .event-grid-name a @href, price: }
116:
  items: .listing-item
  fields: {title: .item_what, time=When it starts: time, url: .item_what a @href, organizer: }
118:
  items: .row:has(> .event_body)
  fields: {name: h3, location: h4.location, description: .description, link: h3 a @href, phone: }
124:
  items: .posts_wrapper > article
  fields: {title: h2, link: h2 a @href, date: .updated, author: .fn, summary: .entry-content p, image: img @src, category: }
127:
  aside: true
  items: ul.products-grid > li.item
  fields: {name: h2, price=What it costs now: '.regular-price .price, .special-price .price', url: h2 a @href, image: img @src, description: }
139:
  items: .span4:has(> .product-inner)
  fields: {product_name: .name, price=The sale price: '.price-new, .price:not(:has(span))', original_price: .price-old, product_url: .name a @href, description: .description, rating: }
144:
  items: .tracksection
  fields: {title: .trackleft a, composer: p.normaltext a, duration: 'p.normaltext ~ duration: (.*?) \|', size: 'p.normaltext ~ size: (.*)', price: .greentext, genre: }
186:
  items: tr:has(a.title):not(:has(tr))
  fields: {title: a.title, link: a.title @href, author: }
193:
  items: li.forumbit_post
  fields: {name: h2, description: .forumdescription, threads:integer: .forumstats li, posts:integer: .forumstats li:nth-child(2), last_poster=Who wrote the last post: .lastpostby a.username, address: }
196:
  items: .teaserMain:has(.price)
  fields: {name: .description a, price: .linkLabel, link: .description a @href, date: }
adventisthealthcare.com:
  items: li.Razor
  fields: {name: a.Name, phone: .tel, address=The full address: .adr, city: .locality, zip: .postal-code, link: a.Name @href, fax: }
apps.des.wa.gov:
  items: tr.odd, tr.even
  fields: {contract_number: td, title: td:nth-child(2), start_date=When it takes effect: td:nth-child(3), link: td a @href, vendor: }
bidopportunities.iowa.gov:
  aside: true
  items: tr.odd, tr.even
  fields: {id=The bid number: td:nth-child(2), agency: td:nth-child(3), title: td:nth-child(5), due_date=When the bid expires: td:nth-child(7), url: td:nth-child(2) a @href, budget: }
community.openai.com:
  items: .topic-post
  fields: {username: .names .first, posted=When it was posted: .relative-date, content=The text of the post: .cooked, email: }
community.startupnation.com:
  items: ul.MessageList > li.Item
  fields: {author: a.Username, date: time, comment=What they wrote: .Message, post_count:integer=How many posts the author has: .AuthorInfo b, location: }
difc.ae:
  items: ul.grid > li.col-span-full
  fields: {law=The name of the law: .b19-medium, link: a @href, author: }
excelahealth.org:
  aside: true
  items: li.location
  fields: {name: strong, type=The kind of facility: .note-style-1, address: 'address ~ (.*\d{5})', phone: address a, url: .btn-con a @href, email: }
fia.gov.pk:
  items: ul.how-to-complain > li
  fields: {title: a, pdf=The link to the document: a @href, author: }
flhealth.org:
  items: .row:has(> .ih-compare-wrap)
  fields: {name: .form-group a, address: .form-group > div:not(:has(a)):not(:has(img)), phone_number: 'a[href^="tel"]', link: .form-group a @href, hours: }
forums.premed101.com:
  items: article.cPost
  fields: {author: h3, date=When it was posted: time, text=The body of the post: .cPost_contentWrap .ipsType_normal, phone: }
forums.redflagdeals.com:
  aside: true
  items: article.post
  fields: {username: .postauthor, timestamp: .dateline_timestamp, content: .content, rank=The user's rank: .profile_rank, location: .profile_location, upvotes:integer: .profile_upvotes, email: }
hackensackmeridianhealth.org:
  items: .coveo-list-layout
  fields: {name: a.CoveoResultLink, type: .location-type, address: p:nth-of-type(2), phone: '.btn a ~ Call (.*)', link: a.CoveoResultLink @href, rating: }
hawaiipacifichealth.org:
  items: ul.locator-panel-result-list > li
  fields: {facility=Its name: h3, address: '.locatorText ~ (.*HI \d{5})', phone: '.locatorText ~ Phone: (\S+)', fax: '.locatorText ~ Fax: (\S+)', email: }
iuhealth.org:
  items: li.ais-Hits-item
  fields: {name: h2, category: h3, address: .LocationCard__address, phone: .LocationCard__phone, rating:number: .StarRanking__rank-text span, url: a.LocationCard__name--link @href, fax: }
justice.gov.za:
  items: ul > li:has(> a[href*="notices"])
  fields: {link: a @href, date: '~ (\d+ [A-Z][a-z]+ 20\d\d)\W*$', price: }
kemet.com:
  aside: true
  items: tr:has(.browse-by__results-value)
  fields: {series: td:nth-child(2), type: td:nth-child(3), capacitance: td:nth-child(5), tolerance: td:nth-child(6), dc_voltage: td:nth-child(8), weight: }
lcmchealth.org:
  aside: true
  items: li.location
  fields: {location_name: strong, address=The street address with city and ZIP code: 'address ~ (.*LA \d{5})', telephone: address a, details_url: .btn-con a @href, hours: }
legacyhealth.org:
  items: .ls-card
  fields: {name: h2, address: p.display-flex, phone: 'a[href^="tel"]', link: a @href, email: }
methodisthealth.org:
  items: .map-list-item
  fields: {name: h5, address: .map-list-address, directions_url: .map-list-actions a @href, details_link: .map-list-actions a:nth-child(2) @href, phone: }
mymichigan.org:
  items: li.Razor
  fields: {clinic=The name of the clinic: a.Name, address: .TheAddress, state: .region, postal_code: .postal-code, website: a.Name @href, rating: }
nerc.gov.ng:
  items: tr.sectiontableentry1, tr.sectiontableentry2
  fields: {name: a, link: a @href, date: }
news.ycombinator.com:
  items: tr.athing
  runs_on: true
  fields: {title: .titleline > a, url: .titleline > a @href, points:integer: .score, user=Who submitted it: .hnuser, age=How long ago it was posted: .age, comments:integer: '.subline ~ (\d+)\scomment', price: }
parlamento.pt:
  aside: true
  items: .row:has(a.TextoRegular):not(:has(.row))
  fields: {title: a.TextoRegular, link: a.TextoRegular @href, date: .col-xs-12:nth-child(2) .TextoRegular, author: }
providence.org:
  items: .location-card-container
  fields: {name: h2, address: .location-card-address, phone: .location-card-main-phone, distance: .distance, link: h2 a @href, hours: }
sars.gov.za:
  items: table:has(th) > tbody > tr:has(> td:nth-child(4))
  fields: {publication_date: td, notice_number: td:nth-child(2), description: td:nth-child(3), implementation_date: td:nth-child(4), author: }
search.vanderbilthealth.com:
  items: .data-tracker-provider-card
  fields: {doctor=The provider's name: .module__1TJ9Q-afmnbH3ImhqH9z8D, profile_url: h3 a @href, photo: img @src, phone: }
sih.net:
  aside: true
  items: li.search-results__item
  fields: {name: a.search-results__item-link, phone: .search-results__phone, address: address, link: a.search-results__item-link @href, image: img @src, description: }
swedish.org:
  items: .location-card-container
  fields: {name: h2, address: .location-card-address, phone: .location-card-main-phone, email: }
treasury.gov.za:
  items: tr:has(> td.TextFileSize)
  fields: {title: a, document_url: a @href, file_size: td.TextFileSize, author: }
usahealthsystem.com:
  items: article.news-card
  fields: {headline: .news-card__heading, summary: .news-card__body, category: .categories__category, link: .news-card__heading @href, image: img @src, author: }
whiteriverhealth.org:
  items: .phy_box
  fields: {name: h5, phone: .p_phone, practice=The clinic where they work: h3, address: .p_address p, profile_link: .phy_title a @href, email: }
