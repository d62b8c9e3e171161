import type { Component } from 'svelte';
import Models from '../models/Models.svelte';
import Navigation from '../navigation/Navigation.svelte';
import Servers from '../servers/Servers.svelte';
import Clients from './Clients.svelte';
import Commands from './Commands.svelte';
import Doctor from './Doctor.svelte';
import General from './General.svelte';
import Protected from './Protected.svelte';
import Proxy from './Proxy.svelte';
import Retention from './Retention.svelte';
import Tunnel from './Tunnel.svelte';

/** The sections of Settings, in order. Each is titled by the message "section.NAME". */
export const sections = {
  general: General,
  clients: Clients,
  tunnel: Tunnel,
  proxy: Proxy,
  protected: Protected,
  commands: Commands,
  models: Models,
  servers: Servers,
  navigation: Navigation,
  retention: Retention,
  doctor: Doctor,
} satisfies Record<string, Component>;

export type Section = keyof typeof sections;
