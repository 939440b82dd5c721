const tsconfig = JSON.stringify({
  compilerOptions: {
    strict: true,
    module: 'preserve',
    types: [],
    lib: ['es5'],
    paths: { '@shop/core': ['../core/index.ts'] },
  },
});

/** Two packages with a configuration each. `app` passes a string where `core` wants a number. */
export const monorepo = {
  'packages/core/tsconfig.json': tsconfig,
  'packages/core/index.ts':
    '// Call total for a sum.\nexport function total(cents: number): number {\n  return cents;\n}\nexport interface Priced {\n  price(): number;\n}\n',
  'packages/app/tsconfig.json': tsconfig,
  'packages/app/cart.ts':
    "import { type Priced, total } from '@shop/core';\nexport const sum = total('12');\nexport class Cart implements Priced {\n  price = () => 1;\n}\n",
};

/** For servers that are Node scripts: a system's profile may reset the PATH on which the tests found Node. */
export const nodeOnLoginPath = { '../.bash_profile': `export PATH='${process.env.PATH}'` };
