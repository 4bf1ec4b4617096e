import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { queryClient } from './api/query-client.js';
import { builtInRegistry } from './registry/built-in.js';
import { RegistryContext } from './registry/entity-registry.js';
import { App } from './shell/app.js';
import { restoreTheme } from './shell/theme.js';
import './styles/index.css';

restoreTheme();
createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RegistryContext value={builtInRegistry}>
        <BrowserRouter useTransitions={false}>
          <App />
        </BrowserRouter>
      </RegistryContext>
    </QueryClientProvider>
  </StrictMode>,
);
