credentials:
  shop: { origin: "${SHOP_URL:-https://shop.example.com}", bearer: caller }
keys:
  # The shop's own server makes a key for each customer who signs in.
  - { name: storefront, key: "${STOREFRONT_KEY}", scopes: [run, keys] }
  - { name: clerk, key: "${CLERK_KEY}", scopes: [read, approve] }
cors:
  origins: ["${PAGE_ORIGIN:-https://shop.example.com}"]
