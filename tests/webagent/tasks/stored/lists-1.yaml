url: lists-1.html
steps:
  - extract:
      schema:
        properties:
          goods: {type: array, items: {properties: {name: {}, link: {}, price: {type: number}, old_price: {}, author: {}, date: {format: date}, reviews: {type: integer}, room: {}, phone: {}}}}
          orders: {type: array, items: {properties: {code: {}, total: {type: number}}}}
