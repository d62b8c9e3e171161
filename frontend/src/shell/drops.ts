/** Keeps a dropped file or link from taking the page's place, which would leave the bridge running with no controls. */
export function refuseDrops() {
  for (const type of ['dragover', 'drop'] as const) {
    addEventListener(type, (event) => {
      const intoField = event.target instanceof Element && event.target.matches(':read-write');
      if (intoField && !event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      if (event.dataTransfer) event.dataTransfer.dropEffect = 'none';
    });
  }
}
