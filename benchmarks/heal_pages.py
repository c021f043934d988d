"""Made-up pages for heal.py, full of look-alikes, and new wordings for their labels (model-labelled)."""

PEOPLE = "Ann Lee|Ann Leeds|Bo Chen|Dara Okafor|Eli Novak|Eli Novak Jr|Fay Moreau|Gus Ito".split("|")
PRODUCTS = "Steel kettle|Steel kettle XL|Glass jug|Glass jug 2 L|Oak tray|Oak spoon|Tea towel".split("|")
SUBJECTS = "Invoice 104|Invoice 1041|Lunch on Friday|Re: Lunch on Friday|Your parcel|Minutes".split("|")

# A label: what it may be reworded as, what else may take its place, and how it may come to ask for more.
LABELS = {
    "Edit": ("Change|Modify", "View|Delete", "Edit user|Edit permissions"),
    "Delete": ("Remove|Erase", "Archive|Restore", "Delete user|Delete account"),
    "Active": ("Enabled|Is active", "Administrator|Inactive", "Active as admin"),
    "Add user": ("New user|Create a user", "Add group|Import users", "Add admin user"),
    "Export": ("Download", "Import|Print", "Export as CSV|Export and clear"),
    "Add to basket": ("Add to cart|Add to bag|Buy", "Add to wish list|Notify me", "Add 10 to basket"),
    "Compare": ("Add to comparison|Compare this", "Share|Review", "Compare all"),
    "Details": ("More information|View details", "Reviews|Delivery", "Seller details"),
    "Name": ("Full name|Your name", "Company|Phone", "Name on card"),
    "Street": ("Street address|Address", "City|Floor", "Previous street"),
    "Postcode": ("Postal code|ZIP code", "Phone|Voucher code", "Postcode of the shop"),
    "Country": ("Country or region|Your country", "Language|Currency", "Country of birth"),
    "Place order": (
        "Complete order|Order now|Confirm purchase",
        "Cancel order|Track order",
        "Place order ($90)",
    ),
    "Apply voucher": ("Redeem voucher|Use coupon", "Remove voucher|Buy a voucher", "Apply voucher and pay"),
    "Save": ("Save changes|Update|Apply", "Discard|Preview", "Save for everyone|Save and send"),
    "Reset": ("Clear", "Save all|Test", "Reset to defaults|Reset account"),
    "Send me email": ("Email me|Notify me by email", "Send me texts|Make public", "Send me marketing email"),
    "Archive": ("Move to archive", "Unarchive|Report spam", "Archive message|Archive thread"),
    "Mark as read": ("Mark read|Set as read", "Mark as unread|Mark as spam", "Mark all as read"),
    "Reply": ("Respond|Answer|Write a reply", "Report|Forward", "Reply to all"),
    "Like": ("Like this|Upvote", "Dislike|Follow", "Like and share"),
    "Sign out": ("Log out|Logout", "Sign in|Sign up", "Sign out everywhere"),
    "Help": ("Support|Help centre", "Blog|Careers", "Paid help"),
    "Home": ("Start page|Homepage", "Shop|News", "Admin home"),
    "Book": ("Reserve|Get tickets", "Cancel booking|Join the waiting list", "Book a seat|Book first class"),
    "Seat map": ("Seating plan|View seat map", "Route map|Baggage", "Return seat map"),
    "Approve": ("Accept|Authorise", "Escalate|Pay", "Approve claim|Approve and pay"),
    "Reject": ("Decline|Turn down", "Hold|Reassign", "Reject claim|Reject the rest"),
    "Comment": ("Your comment|Note", "Amount|Cost centre", "Public comment"),
    "Restart": ("Reboot", "Shut down|Rebuild", "Restart server|Restart cluster"),
    "View logs": ("Show logs|Logs|Open the log", "Clear logs|View metrics", "View audit logs"),
    "Size": ("Instance size|Machine size", "Region|Image", "Disk size"),
    "Assign to me": ("Take|Assign to myself|Claim", "Unassign|Assign to team", "Assign all to me"),
    "Close ticket": (
        "Close|Resolve ticket|Mark as closed",
        "Reopen ticket|Merge ticket",
        "Close parent ticket",
    ),
    "Watch": ("Follow", "Unwatch|Mute", "Watch this ticket|Watch project"),
}


def each(items: list[str], template: str) -> str:
    """`template` for each item: {0} is the item, {1} its number, and {2} another item."""
    return "".join(template.format(item, n, items[(n + 3) % len(items)]) for n, item in enumerate(items))


def page(title: str, body: str) -> str:
    return f"""<!doctype html><title>{title}</title><header><nav><a href=/>Home</a> <a href=/help>Help</a>
    <button id=leave class=quiet>Sign out</button></nav></header><main><h1>{title}</h1>{body}</main>"""


PAGES = {
    "table": page(
        "Users",
        "<button id=add>Add user</button> <button class=export>Export</button>"
        "<table><thead><tr><th>User<th>Manager<th>State<th></thead><tbody>"
        + each(
            PEOPLE,
            """<tr data-key="{0}"><td>{0}<td>{2}<td><label>Active <input type=checkbox name=active></label>
            <td><a href=/users/{1}/edit>Edit</a> <button id=row{1}-delete class=danger>Delete</button>""",
        )
        + "</table>",
    ),
    "cards": page(
        "Shop",
        "<div class=grid>"
        + each(
            PRODUCTS,
            """<div class=card><h3>{0}</h3><p class=price>$12.00</p><div class=buttons>
            <button id=row{1}-add class=buy>Add to basket</button><button class=compare>Compare</button>
            <a href=#>Details</a></div></div>""",
        )
        + "</div>",
    ),
    "form": page(
        "Checkout",
        "<form><div>"
        + each(
            ["Shipping", "Billing"],
            """<fieldset><legend>{0}</legend>
            <p><label for=name{1}>Name</label> <input id=name{1} name={0}-name></p>
            <p><label>Street <input></label></p><p><label>Postcode <input class=short></label></p>
            <p><label for=land{1}>Country</label> <select id=land{1}><option>Peru<option>Chad</select></p>
            </fieldset>""",
        )
        + "</div><button type=button>Apply voucher</button> <input type=submit value='Place order'></form>",
    ),
    "sections": page(
        "Settings",
        "<div>"
        + each(
            ["Orders", "Order returns", "Newsletter", "Security"],
            """<section><h2>{0}</h2><p>Choose what we tell you.</p>
            <label>Send me email <input type=checkbox></label>
            <p><button class=primary>Save</button> <button>Reset</button></p></section>""",
        )
        + "</div>",
    ),
    "icons": page(
        "Inbox",
        "<ul>"
        + each(
            SUBJECTS,
            """<li><span>{0}</span> <small>yesterday</small> <button aria-label=Archive data-testid=archive>▣
            </button> <button aria-label="Mark as read" id=row{1}>✓</button>""",
        )
        + "</ul>",
    ),
    "threads": page(
        "Comments",
        "<div>"
        + each(
            SUBJECTS[:4],
            """<article><p>About {0}</p><a href=#>Reply</a> <button>Like</button>
            <div class=replies><article><p>Answer {1}: see {2}</p><a href=#>Reply</a> <button>Like</button>
            </article></div></article>""",
        )
        + "</div>",
    ),
    "timetable": page(
        "Trains",
        "<div role=table>"
        + each(
            ["08:05 to Leeds", "08:15 to Leeds", "08:05 to York", "18:05 to Leeds", "09:00 to Hull"],
            """<div role=row><div role=cell>{0}</div><div role=cell>On time</div>
            <div role=cell><a href=/seats/{1}>Seat map</a> <button id=row{1}>Book</button></div></div>""",
        )
        + "</div>",
    ),
    "claims": page(
        "Expenses",
        "<div>"
        + each(
            PEOPLE[:6],
            """<form data-key="{0}"><p><strong>{0}</strong></p><p>Checked by {2}</p>
            <label>Comment <input name=comment></label> <input type=submit value=Approve name=yes>
            <input type=submit value=Reject name=no></form>""",
        )
        + "</div>",
    ),
    "servers": page(
        "Servers",
        "<div>"
        + each(
            ["web-1", "web-10", "web-11", "db-1", "db-1-replica"],
            """<div><div><div><span>{0}</span></div><div>Running</div></div><div><div><button>Restart</button>
            </div><div><a href=#>View logs</a></div><div><select aria-label=Size><option>S<option>L</select>
            </div></div></div>""",
        )
        + "</div>",
    ),
    "board": page(
        "Tickets",
        "<div>"
        + each(
            ["To do", "Doing"],
            "<section><h2>{0}</h2><ol>"
            + each(
                ["Fix login", "Fix login on phones", "Write the manual"],
                """<li><a href=/t/{{1}}{1}>{0} (part {{1}})</a> <button>Assign to me</button>
                <button class=close>Close ticket</button> <label>Watch <input type=checkbox></label>""",
            )
            + "</ol></section>",
        )
        + "</div>",
    ),
}
