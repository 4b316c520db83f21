// Maven signs in to a proxy only if a settings file says how. It gets one as its global settings,
// so that a repository's own `-s` or ~/.m2/settings.xml still applies.

export const mavenSettingsVariable = "TILLER_MAVEN_SETTINGS";

/** For ~/.mavenrc, which the `mvn` script of every version reads. `MAVEN_ARGS` needs version 3.9. */
export const mavenStartup = `[ -z "$${mavenSettingsVariable}" ] || set -- "$@" -gs "$${mavenSettingsVariable}"\n`;

export function mavenSettings(port: number, password: string): string {
  const proxy = `<host>localhost</host><port>${port}</port><username>tiller</username><password>${password}</password>`;
  return `<settings><proxies><proxy><id>tiller</id>${proxy}</proxy></proxies></settings>\n`;
}
