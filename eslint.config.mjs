// It imports nothing, so that `npx eslint` needs no other package.

/** @param {string} names @param {string} value @returns {Record<string, string>} */
const each = (names, value) => Object.fromEntries(names.trim().split(/\s+/).map((name) => [name, value]));

const everywhere = "console fetch performance setTimeout clearTimeout URL URLSearchParams TextDecoder TextEncoder atob btoa";
const browser = `window document location history navigator localStorage crypto devicePixelRatio matchMedia
  requestAnimationFrame AudioBufferSourceNode AudioContext Blob DecompressionStream ImageData ResizeObserver Response
  FormData IntersectionObserver WebAssembly`;

export default [
  { ignores: ["target/"] },
  {
    languageOptions: { ecmaVersion: 2023, globals: each(`${everywhere} ${browser}`, "readonly") },
    rules: each(
      `array-callback-return eqeqeq no-cond-assign no-const-assign no-constant-condition no-dupe-class-members
      no-dupe-keys no-duplicate-case no-empty no-eval no-fallthrough no-implied-eval no-new-func
      no-redeclare no-self-assign no-shadow no-undef no-unreachable no-unsafe-finally no-unsafe-optional-chaining
      no-unused-vars no-useless-escape no-var prefer-const use-isnan valid-typeof`,
      "error",
    ),
  },
  {
    files: ["bios/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "A cart's text stays text." })),
      ],
    },
  },
  { files: [".ci/*.mjs", "benches/*.mjs"], languageOptions: { globals: each("process", "readonly") } },
];
