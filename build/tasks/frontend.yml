version: "3"

tasks:
  install:
    run: once
    dir: frontend
    cmd: npm ci --no-audit --no-fund
    status: [test node_modules/.package-lock.json -nt package-lock.json]

  build:
    desc: Build the interface into frontend/dist
    run: once
    deps: [install]
    dir: frontend
    sources: [src/**/*, public/**/*, "*.{html,js,json,ts}", ../docs/guide/**/*, ../docs/reference/*]
    generates: [dist/index.html]
    cmd: npm run --silent build -- --logLevel warn

  test:
    desc: Run the interface's unit tests
    deps: [install]
    dir: frontend
    cmd: npm test --silent

  lint:
    desc: Check the interface's source
    deps: [install]
    cmd: npm run --silent --prefix frontend lint
