import { mount } from 'svelte';
import App from './shell/App.svelte';
import { refuseDrops } from './shell/drops';
import './styles/theme.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/code.css';

refuseDrops();
mount(App, { target: document.body });
